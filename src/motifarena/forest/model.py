"""Where users find a trained model and its reader."""

from motifarena.models.forest.model import ForestModel, load_forest

__all__ = ["ForestModel", "load_forest"]
