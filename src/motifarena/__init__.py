"""Score every transcription-factor motif against every experiment, and let the data choose."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Imported on first use, so that a job or `--help` loads only what it needs.
_EXPORTS = {
    "errors": ["InputError"],
    "models.motif": ["Motif"],
    "models.dinucleotide": ["DinucleotidePwm"],
    "io.motifs.read": ["read_motifs"],
    "io.motifs.write": ["convert_motifs", "write_motifs"],
    "genomics.sequences": ["Sequences"],
    "io.fasta": ["read_fasta"],
    "assays.evaluate": ["evaluate"],
    "models.pwm": ["occupancy"],
    "merge": ["merge_studies"],
    "study.check": ["check_study"],
    "study.draft": ["draft_sheet"],
    "study.export": ["export_sequences"],
    "models.files": ["load_model"],
    "study.home": ["SNAKEFILE"],
    "study.launch": ["run_study"],
    "study.presets": ["init_study"],
    "results.folder": ["Results"],
    "study.clean": ["clean_results"],
    "selection.lookup": ["look_up"],
    "selection.query": ["query"],
    "selection.versus": ["versus"],
    "selection.ranks": ["rank_motifs"],
    "clustering.cluster": ["cluster_motifs"],
    "clustering.compare": ["compare_motifs"],
    "clustering.stage": ["write_clustering"],
    "discovery.discover": ["discover"],
    "refinement.api": ["refine"],
    "models.ensemble": ["load_ensemble"],
    "sites.evaluate": ["evaluate_sites"],
    "sites.scan": ["scan", "scan_clusters"],
    "forest.api": ["evaluate_forest", "train_forest"],
    "forest.model": ["load_forest"],
    "forest.predict": ["predict_sites"],
    "report.build": ["write_report"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
