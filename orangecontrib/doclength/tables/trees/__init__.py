"""A tree of a table's documents: what goes in, what comes out, and how it is put in words."""
