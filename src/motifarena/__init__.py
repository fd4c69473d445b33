"""Score every transcription-factor motif against every experiment, and let the data choose."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that a job or `--help` loads only what it needs.
_HOMES = {
    "InputError": "errors",
    "Motif": "motifs.motif",
    "Sequences": "sequences.encoding",
    "cluster_motifs": "clustering.cluster",
    "compare_motifs": "clustering.compare",
    "convert_motifs": "motifs.write",
    "discover": "discovery.discover",
    "draft_sheet": "study.draft",
    "evaluate": "protocols.evaluate",
    "look_up": "selection.lookup",
    "occupancy": "protocols.occupancy",
    "rank_motifs": "selection.ranks",
    "query": "selection.query",
    "read_fasta": "sequences.fasta",
    "read_motifs": "motifs.read",
    "write_clustering": "clustering.stage",
    "write_motifs": "motifs.write",
    "write_report": "report.build",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
