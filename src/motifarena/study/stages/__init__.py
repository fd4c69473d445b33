"""The config sections of the stages that follow scoring. Every job imports these: keep them light."""
