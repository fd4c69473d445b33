"""From sequenced reads to peaks, with cutadapt, BWA, samtools and MACS3."""
