"""A reader that looks at a file before it reads it would lose the start of a pipe."""

import os

import pytest

from motifarena import InputError
from motifarena.genomics.genome import Genome
from motifarena.io.intervals import read_intervals
from motifarena.io.peaks import read_peaks
from motifarena.io.probes import read_probes
from motifarena.io.reads import sample_reads


@pytest.mark.parametrize(
    "read", [Genome, read_intervals, read_peaks, read_probes, lambda path: sample_reads([path], 9)]
)
def test_a_pipe_is_refused(tmp_path, read):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(InputError, match="pipe: is a pipe"):
        read(tmp_path / "pipe")
