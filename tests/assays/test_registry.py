import gzip

import numpy as np
import pytest

from motifarena.assays.experiment import Experiment, Resources
from motifarena.assays.registry import ASSAYS, assay_name
from motifarena.errors import InputError

LINES = {
    "density": "chr1\t{0}\t{0}9\t.\t0\t+\n",
    "alleles": "chr1\t{}\tA\tC\tref\n",
    "chipseq": "chr1\t{0}\t9{0}\n",
    "selex": "@{0}\nACGTACGTAC\n+\nIIIIIIIIII\n",
    "pbm": "{0}\tACGTACGTAC\n",
}


def test_assays_are_named_as_people_type_them():
    typed = ["ChIP-seq", "chip_seq", "HT-SELEX", "Selex", " PBM"]
    assert list(map(assay_name, typed)) == ["chipseq", "chipseq", "selex", "selex", "pbm"]
    with pytest.raises(InputError, match="unknown assay 'DAP-seq'"):
        assay_name("DAP-seq")


@pytest.mark.parametrize("assay", ASSAYS)
@pytest.mark.parametrize("fault", ["truncated", "empty", "binary", "cannot be read"])
def test_a_damaged_file_is_an_error_and_no_partial_result(tmp_path, assay, fault):
    whole = gzip.compress("".join(map(LINES[assay].format, range(30_000))).encode(), 1)
    contents = {
        "truncated": whole[:-99],
        "empty": b"",
        "binary": np.random.default_rng(0).bytes(999),
    }
    if fault in contents:
        (tmp_path / "data").write_bytes(contents[fault])
    protocol, experiment = ASSAYS[assay], Experiment("e", assay, (tmp_path / "data",))
    (tmp_path / "g.fa").write_text(">chr1\nACGT\n")
    with pytest.raises(InputError) as raised:
        protocol.prepare(experiment, protocol.settings(), Resources(genome=tmp_path / "g.fa"))
    assert raised.value.path == tmp_path / "data"
    assert fault in raised.value.cause
