"""The tables: their schemas, versions and readers."""
