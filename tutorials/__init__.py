"""The example workflows, with their data and lessons."""
