"""The drawing of Document Tree."""
