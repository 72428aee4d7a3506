"""Whether length shapes a table."""
