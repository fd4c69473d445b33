"""The `sites` section of the config."""

from motifarena.settings import Settings


class SitesSettings(Settings):
    """The sites stage."""
