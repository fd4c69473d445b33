"""Finding the sites of motifs: integer log-odds, their p-values, and the search itself."""
