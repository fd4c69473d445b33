"""Runs the benchmarks, and rewrites their sections of docs/performance.md.

python -m benchmarks [TOPIC...]
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/performance.md"
TOPICS = {
    "scoring": "Scoring",
    "dinucleotides": "Dinucleotide PWMs",
    "motifs": "Motif files and sheets",
    "experiments": "Preparing and evaluating experiments",
    "reads": "Read density",
    "workflow": "The workflow",
    "selection": "Ranks, analyses and queries",
    "report": "The report",
    "clustering": "Comparison and clustering",
    "sites": "Scanning and evaluating sites",
    "discovery": "Discovery",
    "refinement": "Refinement",
    "forest": "Forests",
    "rehearsal": "The paper's study, rehearsed",
}


def table_of(topic):
    """In a process of its own, so that no topic inherits another's memory or imports."""
    command = [sys.executable, "-m", f"benchmarks.{topic}"]
    output = subprocess.check_output(command, cwd=ROOT, text=True)
    rows = [line for line in output.splitlines(keepends=True) if line.startswith("|")]
    return "".join(["| Job | motifarena | Against |\n|---|---|---|\n", *rows])


def main():
    topics = sys.argv[1:] or list(TOPICS)
    if unknown := set(topics) - set(TOPICS):
        sys.exit(f"no topic {unknown.pop()!r}: choose from {', '.join(TOPICS)}")
    for topic in topics:
        table = table_of(topic)
        print(table, flush=True)
        page = PAGE.read_text()
        heading = page.index(f"\n## {TOPICS[topic]}\n")
        old = re.compile(r"(^\|.*\n)+", re.MULTILINE).search(page, heading)
        PAGE.write_text(page[: old.start()] + table + page[old.end() :])


if __name__ == "__main__":
    main()
