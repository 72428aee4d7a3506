"""A tree of the documents, and how far each of its branches can be trusted."""
