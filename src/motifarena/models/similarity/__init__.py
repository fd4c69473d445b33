"""How alike motifs are: `pairs` places them against each other and gives Ncor and the rest."""
