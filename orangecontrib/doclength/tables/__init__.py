"""Core results as Orange tables. Nothing here builds a user interface."""
