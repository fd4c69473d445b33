# The settings of Ambrosini et al. 2020. Fetch its inputs first (docs/cluster.md says from where),
# and draft the sheet from them with `motifarena sheet`.
motifs:
  jaspar: motifs/jaspar
  hocomoco: motifs/hocomoco
  cisbp: motifs/cisbp
experiments: config/paper.tsv
genomes:
  hg38: https://hgdownload.soe.ucsc.edu/goldenPath/hg38/bigZips/hg38.fa.gz
results: results/paper

pseudocount: 0.0001
# The authors' container differs from their text: it equals top_peaks: 500, shifts: [425, -425].
chipseq: {top_peaks: 2000, width: 250, shifts: [500], min_peaks: 5000}
selex: {top_fractions: [0.1, 0.5], max_reads: 1000000, flank: 20}
pbm: {probe_length: 41}
