"""An experiment as its protocol has prepared it for scoring."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from motifarena.genomics.sequences import Sequences


@dataclass(frozen=True)
class Contrast:
    """Bound sequences, and the controls that a good motif tells them from."""

    positives: Sequences
    controls: Sequences
    flank5: str = ""
    """Constant bases that stood before every sequence, controls too.

    With a flank, all sequences must be of one length and of ACGT only.
    """
    flank3: str = ""
    further_controls: Mapping[str, Sequences] = field(default_factory=dict)
    """Other control sets, by the name of the metric that uses them."""


@dataclass(frozen=True)
class Intensities:
    """The probes of an array, and how brightly each was bound."""

    probes: Sequences
    log_intensities: NDArray[np.float64]


def size_of(data: Contrast | Intensities | None) -> int:
    if data is None:
        return 0
    return len(data.positives if isinstance(data, Contrast) else data.probes)


class Summary(NamedTuple):
    """What became of an experiment's peaks, reads or probes."""

    status: Literal["ok", "skipped", "failed"]
    message: str = ""
    n_read: int = 0
    n_used: int = 0
    n_dropped: int = 0
    n_controls: int = 0
    control_kind: str = ""
    ranked_by: str = ""
    """The column that chose the best peaks."""
    read_as: str = ""
    """What its files were taken for: the format, the columns, the coordinates, the flanks."""

    def of_part(self, data: Contrast | Intensities) -> "Summary":
        controls = len(data.controls) if isinstance(data, Contrast) else 0
        return self._replace(n_used=size_of(data), n_controls=controls)


class Prepared(NamedTuple):
    data: Any | None
    """Of its assay's `data_type`, such as `Contrast`. None unless the status is `ok`."""
    summary: Summary
