"""One file for each assay, and what they share."""
