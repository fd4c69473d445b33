# The example: real JASPAR motifs against small simulated experiments. Edit it into your own study.
# Only `motifs` and `experiments` are required. Relative paths start at the working directory.

motifs:                          # collection name: a file, folder, glob or URL, or a list of them
  jaspar: jaspar:2024/CORE/vertebrates
experiments: config/experiments.tsv
genomes:
  simulated: example/genome.fa
results: results

# motif_genes: motif_genes.tsv   # motif, gene[, collection]; else each motif's own name
# families: families.tsv         # gene, family; else what the motifs' source gives
# gene_aliases: aliases.tsv      # alias, gene

# chipseq: {top_peaks: 2000, width: 250, shifts: [500], min_peaks: 100, max_dropped: 0.1}
# selex: {top_fractions: [0.1, 0.5], max_reads: 1000000, flank: 20}
# pbm: {probe_length: 41}

# Further stages run when their section is present: clustering, sites, discovery, refinement, forest.
# clustering:
