"""What marks each group of documents, and where it stands in the texts."""
