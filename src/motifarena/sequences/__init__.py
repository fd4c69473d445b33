"""Encoded sequence sets, and the genomes, peaks, reads and probes that they come from."""
