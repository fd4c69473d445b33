import tarfile
from pathlib import Path

import pytest


@pytest.fixture
def released(tmp_path, monkeypatch):
    """A study that release 87d171e ran with every stage, on simulated data and made-up motifs.

    The archive holds its config, sheet and results, less the pages, the logs and all of `work/`
    but the receipts. `predicted.tsv` is what that release's forest found in `peaks.fa`.
    Never renew it: it stands for the results that users have kept.
    """
    with tarfile.open(Path(__file__).with_name("87d171e.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return Path("results")
