"""Random-forest site models."""
