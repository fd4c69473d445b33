"""Motif comparison and clustering."""
