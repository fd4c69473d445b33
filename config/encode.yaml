# A small real study: ENCODE's uniform peaks against JASPAR. It downloads hg19, about 1 GB, once.
motifs:
  jaspar: jaspar:2024/CORE/vertebrates
experiments: config/encode.tsv
genomes:
  hg19: https://hgdownload.soe.ucsc.edu/goldenPath/hg19/bigZips/hg19.fa.gz
results: results/encode
