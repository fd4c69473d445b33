"""The config, the sheet, the plan of jobs and the Parquet tables."""
