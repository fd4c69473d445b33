"""The views of a study's report."""
