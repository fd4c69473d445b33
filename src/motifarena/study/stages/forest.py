"""The `forest` section of the config."""

from motifarena.settings import Settings


class ForestSettings(Settings):
    """The forest stage."""
