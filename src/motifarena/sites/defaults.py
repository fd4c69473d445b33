"""Defaults and limits that the functions, the commands and the config share."""

SITE_PVALUE = 1e-4
BEST_WORD_PVALUE = 1e-3
"""No six-base site, such as an E-box, reaches the default: a best word need only reach this."""
CLUSTER_PVALUE = 5e-4

MAX_GAP = 50
LONGEST_GAP = 100_000

PVALUES = (1e-3, 5e-4, 2e-4, 1e-4, 5e-5, 2e-5, 1e-5, 5e-6, 2e-6, 1e-6)
"""The thresholds at which all predictions are evaluated."""
LOOSER = (2e-3, 5e-3, 1e-2)
STRICTER = tuple(float(f"{digit}e-{power}") for power in range(7, 31) for digit in (5, 2, 1))
"""Those beyond them, from the nearest, for a tool that is most accurate at one of their ends."""
LOOSEST = LOOSER[-1]
