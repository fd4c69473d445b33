"""Sequences, genomes, intervals, control sets and held-out splits."""
