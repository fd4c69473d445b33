"""Ranks, best motifs, the library and the statistics drawn from them."""
