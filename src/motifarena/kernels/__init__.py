"""Cython and its vector loops: arrays in, arrays out, no files."""
