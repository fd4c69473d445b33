"""Scanning for sites, and judging predictions against known ones."""
