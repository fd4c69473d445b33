"""How an experiment is prepared, and how a motif is measured on it."""
