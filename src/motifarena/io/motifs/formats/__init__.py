"""One module per file format.

Each has `recognises(text)` and `read(text)`, which yields `Record`s; a format that we also write
has `write(motifs)`. Their errors carry a line, and `motifs.read` adds the file.
"""
