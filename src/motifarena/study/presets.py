"""Starting a study from one of the configs that come with the workflow."""

from pathlib import Path

from motifarena.errors import InputError
from motifarena.io.files import StrPath, write_text
from motifarena.study.home import EXAMPLE_GENOME, WORKFLOW_HOME

PRESETS = {
    "example": ("config.yaml", "experiments.tsv"),
    "encode": ("encode.yaml", "encode.tsv"),
    "paper": ("paper.yaml", "paper.tsv"),
}


def init_study(folder: StrPath = ".", preset: str = "example") -> list[Path]:
    """Write a preset's config and sheet, and the example's data. Nothing is overwritten."""
    if preset not in PRESETS:
        raise InputError(f"unknown preset {preset!r}: use one of {', '.join(PRESETS)}")
    config, sheet = Path(folder, "config.yaml"), Path(folder, "experiments.tsv")
    data = [Path(folder, EXAMPLE_GENOME).parent] if preset == "example" else []
    for path in (config, sheet, *data):
        if path.exists() or path.is_symlink():
            raise InputError("exists already, so nothing was written: name a new folder", path)
    if data:
        from motifarena.study.example import simulate_example

        simulate_example(*data)
    for path, name in zip((config, sheet), PRESETS[preset], strict=True):
        text = (WORKFLOW_HOME / "config" / name).read_text(encoding="utf-8")
        write_text(path, text.replace(f"config/{PRESETS[preset][1]}", sheet.name))
    return [config, sheet, *data]
