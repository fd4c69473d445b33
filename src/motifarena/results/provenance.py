"""What each job read and wrote, by checksum.

Snakemake goes by times of modification, which `mv`, `tar` and a changed link all defeat, and it
cannot tell a reader that two tables come from different runs. These records can.
"""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from motifarena.errors import InputError
from motifarena.io.checksums import FileState
from motifarena.io.files import write_text

FOLDER = "provenance"
"""In the results. It has the records of the jobs that write results, each named by its step."""
HELD_OUT = "held_out"
"""In the results. It has tables of the same shape, on the held-out part of each experiment."""


@dataclass
class Provenance:
    settings: str = ""
    """A digest of the job's settings; empty while it is replacing its files."""
    read: dict[str, FileState] = field(default_factory=dict)
    """The user's files."""
    written: dict[str, FileState] = field(default_factory=dict)
    after: dict[str, str] = field(default_factory=dict)
    """The records of the jobs whose files it read, with the `content` that each had then."""

    @classmethod
    def load(cls, path: Path) -> Self:
        """A record that is missing or damaged says that nothing was done."""
        try:
            record = json.loads(path.read_bytes())
            read, written = (
                {name: FileState(*state) for name, state in record[key].items()}
                for key in ("read", "written")
            )
            return cls(record["settings"], read, written, record["after"])
        except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
            return cls()

    def save(self, path: Path) -> None:
        write_text(path, json.dumps(vars(self)))

    @property
    def content(self) -> str:
        """A digest of all that the job wrote."""
        checksums = sorted((name, state[:2]) for name, state in self.written.items())
        return hashlib.sha256(repr(checksums).encode()).hexdigest()[:16]


def record_name(step: str) -> str:
    return f"{FOLDER}/{step}.json"


def records_in(results: Path) -> dict[str, Provenance]:
    paths = sorted((results / FOLDER).glob("*.json"))
    return {record_name(path.stem): Provenance.load(path) for path in paths}


def outdated_results(results: Path) -> set[str]:
    """The files that an unfinished run has left from the run before it."""
    records = records_in(results)
    outdated, current = set[str](), set[str]()
    for record in records.values():
        agrees = all(
            records[name].content == content
            for name, content in record.after.items()
            if name in records
        )
        (current if record.settings and agrees else outdated).update(record.written)
    return outdated - current


def outdated_error(path: Path) -> InputError:
    cause = "is left from an earlier run than the other tables: run the study again, to its end"
    return InputError(cause, path)
