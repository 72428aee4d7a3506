"""Measurements. Run them from the checkout; docs/development.md says how."""
