"""Which of the config's entries are collections of matrices, and which other models."""

import re
from typing import NamedTuple

from motifarena.errors import InputError
from motifarena.study.stages.models import ModelEntry
from motifarena.study.survey import Survey

_OTHER_FILE = re.compile(r"\.(npz|dpwm|dpcm)(\.\w+)?$")


class Roster(NamedTuple):
    collections: dict[str, ModelEntry]
    models: dict[str, ModelEntry]

    def untrained(self) -> "Roster":
        """Those that all of the data may test."""
        return Roster(*({n: e for n, e in each.items() if not e.trained} for each in self))


def roster_of(survey: Survey) -> Roster:
    """The files decide, whether they are listed under `motifs` or `models`."""
    config, roster = survey.config, Roster({}, {})
    entries = {name: ModelEntry(files=files) for name, files in config.motifs.items()}
    for name, entry in sorted((entries | config.models).items()):
        files = survey.files(entry.files) if entry.files and survey.has(entry.files) else []
        is_stored = bool(files) and all(file.lower().endswith(".npz") for file in files)
        if is_stored and entry.trained is None:
            entry = entry.model_copy(update={"trained": True})
        is_collection = bool(entry.files) and not is_stored
        if is_collection and (entry.genes or entry.experiments):
            cause = "matrices score every experiment, and take their genes from `motif_genes`"
            raise InputError(f"models.{name}: {cause}")
        if survey.rows and not any(map(entry.takes, survey.rows)):
            raise InputError(f"models.{name}.experiments: the sheet has no such experiment")
        (roster.collections if is_collection else roster.models)[name] = entry
    if not roster.untrained().collections:
        raise InputError("motifs: needs a collection of matrices, to set the other models against")
    return roster


def has_other_models(survey: Survey) -> bool:
    """Whether any contestant may be no PWM, as far as names tell."""
    files = (
        file.lower() for source in survey.config.motifs.values() for file in survey.files(source)
    )
    return bool(survey.config.models) or any(_OTHER_FILE.search(file) for file in files)
