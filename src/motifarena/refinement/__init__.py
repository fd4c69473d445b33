"""Each gene's motif, fitted again to all its experiments and tested on their held-out parts.

`parts` splits a gene's experiments and `start` finds the motif to begin with. `matrices` and
`ensembles` fit the models, `gains` tests them, and `gene` joins these steps. `tables` writes the
results, for the workflow (`plan`, `stage`) and for one gene (`api`).
"""
