"""The config sections of the stages after scoring. Every job imports these: keep them light."""

FURTHER_STAGES = ("clustering", "sites", "discovery", "refinement", "forest")
"""Each has a package, a config section, a folder in the results and a module in `report`."""
