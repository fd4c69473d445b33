"""Motif discovery. The defaults are here, where the command and the config get them cheaply."""

MOTIFS = 3
PVALUE = 0.01
MAX_WIDTH = 30

MIN_WIDTH = 6
WIDEST = 60
