"""The motif type, and reading and writing its file formats."""
