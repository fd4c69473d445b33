"""The config sections of the stages after scoring. Every job imports these: keep them light."""
