# Generated from the config's models by `python -m motifarena.study.schema`.
$defs:
  AlleleSettings:
    additionalProperties: false
    properties:
      context:
        default: 50
        description: The bases of the genome that are scored on each side of a table's
          variant.
        maximum: 1000
        minimum: 1
        title: Context
        type: integer
      min_pairs:
        default: 20
        description: An experiment with fewer pairs of different alleles is skipped.
        minimum: 1
        title: Min Pairs
        type: integer
    title: AlleleSettings
    type: object
  BatchSizes:
    additionalProperties: false
    description: The mean number of experiments in a job. No batch holds more than
      twice as many.
    properties:
      chipseq:
        default: 96
        description: ChIP-seq experiments.
        maximum: 10000
        minimum: 1
        title: Chipseq
        type: integer
      selex:
        default: 16
        description: HT-SELEX experiments.
        maximum: 10000
        minimum: 1
        title: Selex
        type: integer
      pbm:
        default: 64
        description: PBM experiments.
        maximum: 10000
        minimum: 1
        title: Pbm
        type: integer
      density:
        default: 4
        description: Read density experiments.
        maximum: 10000
        minimum: 1
        title: Density
        type: integer
      alleles:
        default: 16
        description: Alleles experiments.
        maximum: 10000
        minimum: 1
        title: Alleles
        type: integer
    title: BatchSizes
    type: object
  ChipseqSettings:
    additionalProperties: false
    properties:
      top_peaks:
        default: 2000
        description: How many of the strongest peaks are kept.
        minimum: 1
        title: Top Peaks
        type: integer
      width:
        default: 250
        description: The length of the window on each peak's centre.
        maximum: 100000
        minimum: 1
        title: Width
        type: integer
      shifts:
        default:
        - 500
        description: The controls are the windows moved by each of these distances.
        items:
          type: integer
        minItems: 1
        title: Shifts
        type: array
      min_peaks:
        default: 100
        description: A list with fewer peaks is skipped.
        minimum: 0
        title: Min Peaks
        type: integer
      max_dropped:
        default: 0.1
        description: The share of peaks that may lie off the genome before it is taken
          for the wrong assembly.
        maximum: 1
        minimum: 0
        title: Max Dropped
        type: number
      metrics:
        default: []
        description: Further measures, beside `auc`.
        items:
          enum:
          - auprc
          - auc_best_hit
          - centrality
          - auc_gc_matched
          - auc_dinucleotide
          - pseudo_roc
          type: string
        title: Metrics
        type: array
      format:
        default: ''
        description: Such as `narrowPeak`, `bed`, `gff`, `macs` or `homer`; else told
          from each file.
        title: Format
        type: string
      columns:
        default: ''
        description: What columns hold, such as `score=7, summit=none`; else told
          from each file.
        title: Columns
        type: string
      first_base:
        anyOf:
        - maximum: 1
          minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: Whether starts count from 0 or from 1; else told from each file.
        title: First Base
      control_format:
        default: ''
        description: As `format`, for a `control` that is another file.
        title: Control Format
        type: string
      control_columns:
        default: ''
        description: As `columns`, for that control.
        title: Control Columns
        type: string
      control_first_base:
        anyOf:
        - maximum: 1
          minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: As `first_base`, for that control.
        title: Control First Base
    title: ChipseqSettings
    type: object
  ClusteringSettings:
    additionalProperties: false
    description: Group similar motifs, and find each group's best performer.
    properties:
      one_strand:
        default: false
        description: Never reverse a motif, as for RNA.
        title: One Strand
        type: boolean
      pvalue:
        default: 0.0005
        description: 'Jaccard: the share of random words that a motif accepts.'
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        title: Pvalue
        type: number
      boundary:
        default: upper
        description: 'Jaccard: whether the share attained is at least (`upper`) or
          at most (`lower`) `pvalue`.'
        enum:
        - upper
        - lower
        title: Boundary
        type: string
      discretisation:
        anyOf:
        - exclusiveMinimum: 0
          maximum: 1000
          type: number
        - type: 'null'
        default: null
        description: 'Jaccard: weights are multiplied by this and rounded up. 10 for
          one pair, else 1.'
        title: Discretisation
      gc:
        default: 0.5
        description: 'Jaccard: the GC content of random words.'
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        title: Gc
        type: number
      metric:
        default: ncor
        description: What the tree is built on.
        enum:
        - ncor
        - cor
        - nicor
        - icor
        - nlogocor
        - logocor
        - logodp
        - ssd
        - sw
        - nsw
        - deucl
        - ndeucl
        - nseucl
        - mi
        - jaccard
        title: Metric
        type: string
      linkage:
        default: average
        description: How far apart two groups are; `average` is UPGMA and `weighted`
          is WPGMA.
        enum:
        - average
        - weighted
        - complete
        - single
        title: Linkage
        type: string
      rule:
        default: between
        description: 'Which pairs must reach the minima: those `between` a branch''s
          halves, or all `within` it.'
        enum:
        - between
        - within
        title: Rule
        type: string
      min_cor:
        anyOf:
        - maximum: 1
          minimum: -1
          type: number
        - type: 'null'
        default: null
        description: 'A cluster''s least correlation: 0.6 `between`, 0.75 `within`,
          none with `jaccard`.'
        title: Min Cor
      min_ncor:
        anyOf:
        - maximum: 1
          minimum: -1
          type: number
        - type: 'null'
        default: null
        description: 'A cluster''s least Ncor: 0.4 `between`, 0.55 `within`, none
          with `jaccard`.'
        title: Min Ncor
      min_overlap:
        anyOf:
        - minimum: 0
          type: number
        - type: 'null'
        default: null
        description: 'A cluster''s least overlap in positions: 5, and none with `jaccard`.'
        title: Min Overlap
      min_jaccard:
        anyOf:
        - exclusiveMaximum: 1
          minimum: 0
          type: number
        - type: 'null'
        default: null
        description: 'With the metric `jaccard`, groups merge while more similar than
          this: 0.05.'
        title: Min Jaccard
      merge:
        default: frequencies
        description: 'A branch''s matrix: its members'' mean `frequencies`, or the
          `sum` or `mean` of counts.'
        enum:
        - frequencies
        - sum
        - mean
        title: Merge
        type: string
      trim:
        default: 0.25
        description: The ends of a non-redundant motif are dropped while they hold
          fewer bits than this.
        maximum: 2
        minimum: 0
        title: Trim
        type: number
    title: ClusteringSettings
    type: object
  DensitySettings:
    additionalProperties: false
    properties:
      top_sites:
        default: 2000
        description: How many of each motif's best sites in the genome are kept.
        maximum: 20000
        minimum: 1
        title: Top Sites
        type: integer
      fragment:
        default: 0
        description: The length of the fragments; with 0 it is estimated from the
          two strands.
        maximum: 2000
        minimum: 0
        title: Fragment
        type: integer
      min_mapq:
        default: 20
        description: Reads of a BAM or CRAM file with a lower mapping quality are
          left out.
        maximum: 60
        minimum: 0
        title: Min Mapq
        type: integer
    title: DensitySettings
    type: object
  DiscoverySettings:
    additionalProperties: false
    description: Motifs discovered from each experiment, and set against the collections.
    properties:
      held_out:
        default: 0.3
        description: Another place for the study's `held_out`.
        maximum: 0.9
        minimum: 0.05
        title: Held Out
        type: number
      motifs:
        default: 3
        description: The most motifs to find in an experiment.
        maximum: 100
        minimum: 1
        title: Motifs
        type: integer
      max_width:
        default: 30
        description: The most columns that a motif may have.
        maximum: 60
        minimum: 6
        title: Max Width
        type: integer
      pvalue:
        default: 0.01
        description: The threshold of significance.
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        title: Pvalue
        type: number
      agree_with:
        additionalProperties:
          type: string
        description: 'Experiments'' names, each with a second peak file: only peaks
          that overlap it are learnt.'
        title: Agree With
        type: object
    title: DiscoverySettings
    type: object
  ForestSettings:
    additionalProperties: false
    description: Random forests on base dependencies and DNA structure, compared with
      a PWM.
    properties:
      width:
        anyOf:
        - maximum: 50
          minimum: 4
          type: integer
        - type: 'null'
        default: null
        description: The width of a motif built from the sites; else their median
          length, or 16 if over 30.
        title: Width
      flank:
        default: 20
        description: How many bases the forests see on each side of the motif.
        maximum: 100
        minimum: 0
        title: Flank
        type: integer
      slack:
        anyOf:
        - maximum: 250
          minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: 'How far the motif may lie from where it is given: else 3 bases
          for a site, 50 for a peak.'
        title: Slack
      top_peaks:
        default: 500
        description: How many of a list's strongest peaks are taken as sites.
        maximum: 20000
        minimum: 10
        title: Top Peaks
        type: integer
      tables:
        default: []
        description: 'Files of further characteristics: a column `kmer`, and a column
          of values for each.'
        items:
          minLength: 1
          type: string
        title: Tables
        type: array
      trees:
        default: 200
        description: The size of each forest.
        maximum: 10000
        minimum: 1
        title: Trees
        type: integer
      splits:
        default: 10
        description: How many 80/20 splits an evaluation makes.
        maximum: 1000
        minimum: 2
        title: Splits
        type: integer
      fpr:
        default: 0.01
        description: Models are compared at the sensitivity that the full one has
          at this false-positive rate.
        exclusiveMaximum: 1
        exclusiveMinimum: 0
        title: Fpr
        type: number
      experiments:
        anyOf:
        - items:
            minLength: 1
            type: string
          type: array
        - type: 'null'
        default: null
        description: The ChIP-seq experiments to model. Without this and `sites`,
          all of them.
        title: Experiments
      sites:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: 'A file of known sites to model: BED or GFF named by factor,
          or FASTA.'
        title: Sites
      factors:
        default: []
        description: Which factors of `sites`; else all that have enough sites.
        items:
          minLength: 1
          type: string
        title: Factors
        type: array
      genome:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: Which of the `genomes` the `sites` lie on; needed only if there
          are several.
        title: Genome
    title: ForestSettings
    type: object
  ModelEntry:
    additionalProperties: false
    description: A contestant. It has one of the first four keys; a bare path stands
      for `files`.
    properties:
      files:
        anyOf:
        - minLength: 1
          type: string
        - items:
            minLength: 1
            type: string
          type: array
        - type: 'null'
        default: null
        description: 'Forests and ensembles (`.npz`), or matrices such as `.dpwm`:
          a file, folder, glob or list.'
        title: Files
      function:
        anyOf:
        - pattern: ^.+:\w+$
          type: string
        - type: 'null'
        default: null
        description: '`FILE.py:NAME` or `MODULE:NAME`, from a list of sequences to
          a score for each.'
        title: Function
      command:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: A line for Bash, from the sequences in `{fasta}` to a table or
          list in `{scores}`.
        title: Command
      scores:
        anyOf:
        - minLength: 1
          type: string
        - items:
            minLength: 1
            type: string
          type: array
        - type: 'null'
        default: null
        description: Tables of `id`, `score` and optionally `experiment`, for the
          sequences of `export`.
        title: Scores
      trained:
        anyOf:
        - type: boolean
        - type: 'null'
        default: null
        description: 'Whether it has learnt from this study, so that only the held-out
          part may test it. It must be

          given, except for `files`: there it is true for `.npz`, and false for matrices.'
        title: Trained
      genes:
        anyOf:
        - minLength: 1
          type: string
        - items:
            minLength: 1
            type: string
          type: array
        - type: 'null'
        default: null
        description: Those that it stands for; else its file's factor, or the genes
          of each experiment.
        title: Genes
      experiments:
        anyOf:
        - minLength: 1
          type: string
        - items:
            minLength: 1
            type: string
          type: array
        - type: 'null'
        default: null
        description: The names, or patterns such as `CTCF_*`, of the only experiments
          that it scores.
        title: Experiments
      needs:
        anyOf:
        - minLength: 1
          type: string
        - items:
            minLength: 1
            type: string
          type: array
        - type: 'null'
        default: null
        description: Further files, such as weights, whose change makes a function
          or command run again.
        title: Needs
      conda:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: The environment of a function or command, as a YAML file or a
          name.
        title: Conda
      threads:
        default: 1
        description: Of each job of a function or command.
        minimum: 1
        title: Threads
        type: integer
      resources:
        additionalProperties:
          anyOf:
          - type: integer
          - type: string
        description: Snakemake's resources for those jobs, such as `mem_mb`, `runtime`
          and `gpu`.
        title: Resources
        type: object
    title: ModelEntry
    type: object
  PbmSettings:
    additionalProperties: false
    properties:
      probe_length:
        default: 41
        description: How many of each probe's first bases are scored.
        maximum: 1000
        minimum: 1
        title: Probe Length
        type: integer
      scale:
        default: auto
        description: Whether the intensities are raw or already logarithms; `auto`
          tells for each array.
        enum:
        - auto
        - linear
        - log
        title: Scale
        type: string
      columns:
        default: ''
        description: What columns hold, such as `probe=2, intensity=Median`; else
          told from each file.
        title: Columns
        type: string
      metrics:
        default: []
        description: Further measures, beside `pearson`.
        items:
          enum:
          - spearman
          - pearson_8mer
          - auc_brightest
          - pearson_best_hit
          type: string
        title: Metrics
        type: array
    title: PbmSettings
    type: object
  ReadsSettings:
    additionalProperties: false
    description: How the FASTQ, BAM and CRAM files of `chipseq` rows become peaks.
    properties:
      adapters:
        default:
        - AGATCGGAAGAGC
        - CTGTCTCTTATACACATCT
        description: Cut from the reads' 3′ ends. The defaults are Illumina's TruSeq
          and Nextera.
        items:
          pattern: ^[ACGTNacgtn]{8,}$
          type: string
        title: Adapters
        type: array
      min_mapped:
        default: 0.1
        description: If a smaller share of the reads maps, they are taken for another
          organism's.
        maximum: 1
        minimum: 0
        title: Min Mapped
        type: number
      min_mapq:
        default: 20
        description: Reads with a lower mapping quality are left out.
        maximum: 60
        minimum: 0
        title: Min Mapq
        type: integer
      qvalue:
        default: 0.05
        description: MACS3's threshold for a peak.
        exclusiveMinimum: 0
        maximum: 1
        title: Qvalue
        type: number
    title: ReadsSettings
    type: object
  RefinementSettings:
    additionalProperties: false
    description: Each gene's motif, fitted again to all its experiments and tested
      on held-out data.
    properties:
      genes:
        anyOf:
        - items:
            minLength: 1
            type: string
          type: array
        - type: 'null'
        default: null
        description: The genes to refine; else all. The others keep their motif.
        title: Genes
      ensemble_motifs:
        default: 20
        description: The most motifs of the collections that an ensemble adds to the
          gene's own.
        maximum: 200
        minimum: 0
        title: Ensemble Motifs
        type: integer
    title: RefinementSettings
    type: object
  ReportSettings:
    additionalProperties: false
    description: What `report.html` shows. The Parquet tables are always whole.
    properties:
      title:
        default: Motif benchmark
        description: The name of the study, above the menu.
        title: Title
        type: string
      motifs_per_gene:
        default: 25
        description: The most motifs that a gene's page lists for each assay.
        exclusiveMinimum: 0
        title: Motifs Per Gene
        type: integer
      genes_per_motif:
        default: 30
        description: The most genes that a motif's page lists for each assay, beside
          its own and those it wins.
        exclusiveMinimum: 0
        title: Genes Per Motif
        type: integer
    title: ReportSettings
    type: object
  SelectionSettings:
    additionalProperties: false
    description: How the motif libraries are chosen.
    properties:
      library_rule:
        default: evidence
        description: '`evidence` takes each gene''s recommended motif. `paper` takes
          the winner of its passing

          experiments, and `family` replaces one from an unrelated family by the best
          of its own.'
        enum:
        - evidence
        - family
        - paper
        title: Library Rule
        type: string
      margins:
        default:
        - 0.01
        - 0.02
        - 0.05
        description: 'How much AUC or r a gene may lose in the smallest library. One
          library is found for each

          margin, and the first is written as `smallest_library.meme`.'
        items:
          maximum: 1
          minimum: 0
          type: number
        minItems: 1
        title: Margins
        type: array
    title: SelectionSettings
    type: object
  SelexSettings:
    additionalProperties: false
    properties:
      top_fractions:
        default:
        - 0.1
        - 0.5
        description: The shares of best-scoring reads that are compared. The first
          ranks motifs.
        items:
          exclusiveMinimum: 0
          maximum: 1
          type: number
        minItems: 1
        title: Top Fractions
        type: array
      max_reads:
        default: 1000000
        description: The most distinct reads that are sampled, of the selected and
          of the control each.
        minimum: 1
        title: Max Reads
        type: integer
      flank:
        default: 20
        description: How many constant bases on either side of the insert are scored.
        maximum: 200
        minimum: 0
        title: Flank
        type: integer
      trim5:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: How many bases of a read stand before its insert. By default
          the reads show it.
        title: Trim5
      trim3:
        anyOf:
        - minimum: 0
          type: integer
        - type: 'null'
        default: null
        description: How many stand after it. If only one of the two is given, the
          other is 0.
        title: Trim3
      columns:
        default: ''
        description: Which column of a table holds the reads, as in `read=2`. By default
          the table shows it.
        title: Columns
        type: string
      metrics:
        default: []
        description: Further measures, taken on the first of the top fractions.
        items:
          enum:
          - auprc
          - auc_best_hit
          - auc_dinucleotide
          type: string
        title: Metrics
        type: array
    title: SelexSettings
    type: object
  SitesSettings:
    additionalProperties: false
    description: Scan a genome for sites, and evaluate predictions against known sites.
    properties:
      genome:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: Which of the `genomes` to use; needed only if there are several.
        title: Genome
      regions:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: A BED or GFF file of the parts to scan and evaluate; else the
          whole genome.
        title: Regions
      background:
        anyOf:
        - minLength: 1
          type: string
        - type: number
        default: fimo
        description: '`fimo`, `uniform`, a GC fraction, four frequencies `A,C,G,T`,
          or a MEME background file.'
        title: Background
      scan:
        default: library
        description: 'Whose sites go into `sites/hits.parquet`: the library''s motifs,
          all motifs, or none.'
        enum:
        - library
        - all
        - none
        title: Scan
        type: string
      pvalue:
        anyOf:
        - exclusiveMinimum: 0
          maximum: 1
          type: number
        - type: 'null'
        default: null
        description: The threshold of that scan; else 1e-4, or the best word of a
          motif too short for that.
        title: Pvalue
      clusters:
        default: false
        description: Also write the clusters of those motifs' sites, with MCAST's
          settings.
        title: Clusters
        type: boolean
      known:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: A BED or GFF file of known sites, named by factor. With it, each
          collection is evaluated.
        title: Known
      factor:
        anyOf:
        - minLength: 1
          type: string
        - type: 'null'
        default: null
        description: Evaluate only this factor's known sites. If none has its name,
          all are taken to be its.
        title: Factor
      motifs:
        additionalProperties:
          minLength: 1
          type: string
        description: Further collections to evaluate, such as a discovery tool's output,
          by name.
        propertyNames:
          minLength: 1
        title: Motifs
        type: object
      predictions:
        additionalProperties:
          minLength: 1
          type: string
        description: 'Other tools'' predictions to evaluate, by name: BED, GFF or
          FIMO''s TSV.'
        propertyNames:
          minLength: 1
        title: Predictions
        type: object
      shuffled_predictions:
        additionalProperties:
          minLength: 1
          type: string
        description: The same tools' predictions in shuffled sequence, for their false-positive
          rates.
        propertyNames:
          minLength: 1
        title: Shuffled Predictions
        type: object
      learn:
        default: false
        description: Also evaluate motifs learnt from the known sites, by cross-validation.
        title: Learn
        type: boolean
    title: SitesSettings
    type: object
additionalProperties: false
description: 'A study: every motif against every experiment.'
properties:
  motifs:
    additionalProperties:
      anyOf:
      - minLength: 1
        type: string
      - items:
          minLength: 1
          type: string
        type: array
    description: Each collection's name, with a file, folder, glob, URL or `jaspar:`
      release, or a list.
    minProperties: 1
    propertyNames:
      minLength: 1
    title: Motifs
    type: object
  experiments:
    description: The sheet of experiments.
    minLength: 1
    title: Experiments
    type: string
  models:
    additionalProperties:
      anyOf:
      - minLength: 1
        type: string
      - items:
          minLength: 1
          type: string
        type: array
      - $ref: '#/$defs/ModelEntry'
    description: 'Each further contestant''s name, with its files or its keys: see
      docs/models.md.'
    propertyNames:
      minLength: 1
    title: Models
    type: object
  motif_genes:
    anyOf:
    - minLength: 1
      type: string
    - items:
        minLength: 1
        type: string
      type: array
    - type: 'null'
    default: null
    description: A table of `motif`, `gene` and optionally `collection`; else motifs'
      names give genes.
    title: Motif Genes
  families:
    anyOf:
    - minLength: 1
      type: string
    - items:
        minLength: 1
        type: string
      type: array
    - type: 'null'
    default: null
    description: A table of `gene` and `family`; else what the motifs' source gives.
    title: Families
  gene_aliases:
    anyOf:
    - minLength: 1
      type: string
    - items:
        minLength: 1
        type: string
      type: array
    - type: 'null'
    default: null
    description: 'A table of `alias` and `gene`: orthologues and old symbols, such
      as Trp53 for TP53.'
    title: Gene Aliases
  genomes:
    additionalProperties:
      minLength: 1
      type: string
    description: 'Each genome''s name, with its FASTA file or URL: plain, gzip or
      bgzip.'
    propertyNames:
      minLength: 1
    title: Genomes
    type: object
  results:
    default: results
    description: The folder of the results.
    minLength: 1
    title: Results
    type: string
  seed:
    default: 0
    description: The seed of every random choice.
    minimum: 0
    title: Seed
    type: integer
  held_out:
    default: 0.3
    description: The share of loci, reads and probes that is kept from all that learns,
      to test it on.
    maximum: 0.9
    minimum: 0.05
    title: Held Out
    type: number
  pseudocount:
    default: 0.0001
    description: Added to each probability of a motif before it is scaled again.
    exclusiveMinimum: 0
    maximum: 1
    title: Pseudocount
    type: number
  chipseq:
    $ref: '#/$defs/ChipseqSettings'
    description: 'ChIP-seq: how its peaks are prepared and measured.'
  selex:
    $ref: '#/$defs/SelexSettings'
    description: 'HT-SELEX: how its reads are prepared and measured.'
  pbm:
    $ref: '#/$defs/PbmSettings'
    description: 'PBM: how its probes are prepared and measured.'
  density:
    $ref: '#/$defs/DensitySettings'
    description: 'Read density: how its aligned reads are prepared and measured.'
  alleles:
    $ref: '#/$defs/AlleleSettings'
    description: 'Alleles: how its variants are prepared and measured.'
  batch_sizes:
    $ref: '#/$defs/BatchSizes'
    description: The mean number of experiments in a job. It changes no result.
  reads:
    $ref: '#/$defs/ReadsSettings'
  selection:
    $ref: '#/$defs/SelectionSettings'
    description: How the best motifs and the library are chosen.
  report:
    $ref: '#/$defs/ReportSettings'
    description: What the report shows.
  clustering:
    anyOf:
    - $ref: '#/$defs/ClusteringSettings'
    - type: 'null'
    default: null
    description: If present, the motifs are clustered.
  sites:
    anyOf:
    - $ref: '#/$defs/SitesSettings'
    - type: 'null'
    default: null
    description: If present, site predictions are evaluated against known sites.
  discovery:
    anyOf:
    - $ref: '#/$defs/DiscoverySettings'
    - type: 'null'
    default: null
    description: If present, motifs are discovered and set against the collections
      on held-out data.
  refinement:
    anyOf:
    - $ref: '#/$defs/RefinementSettings'
    - type: 'null'
    default: null
    description: If present, each gene's motif is fitted again to all its experiments.
  forest:
    anyOf:
    - $ref: '#/$defs/ForestSettings'
    - type: 'null'
    default: null
    description: If present, random-forest site models are trained and set against
      matrices.
required:
- motifs
- experiments
title: Config
type: object
