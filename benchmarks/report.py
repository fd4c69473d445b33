"""The report on the paper's values, and at its full size: building it, and using it in Chromium."""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks import folders
from benchmarks.timing import row, time_command

# What a reader clicks, and what then has to appear.
STEPS = {
    "open the page": (None, "td .logo"),
    "open a gene": ("main td a >> nth=0", ".card > .scroll > div > .logo"),
    "open its motif": ("main .card-top a >> nth=0", "label.tabs"),
    "unfold the menu": ("nav >> text=The paper’s analyses", "nav details[open]"),
    "draw the map of motifs": ("nav >> text=Motif map", ".plot .point"),
}


def use(report):
    """Each step's name, its wall seconds, and the CPU seconds of the page's process."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable")

        def clocks():
            metrics = session.send("Performance.getMetrics")["metrics"]
            cpu = next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")
            return np.array([time.perf_counter(), cpu])

        for name, (link, result) in STEPS.items():
            start = clocks()
            page.click(link) if link else page.goto(report.as_uri())
            page.wait_for_function("(wanted) => !!document.querySelector(wanted)", arg=result)
            yield name, *clocks() - start


def measure(results, size):
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.html")
        cost = time_command("report", "--results", results, "-o", report)
        ours = f"{cost.wall:.1f} s ({cost.cpu:.1f} s of CPU), {cost.megabytes:,.0f} MB"
        row(f"`report`, {size}", ours, "target: 120 s, 4,000 MB")
        row(f"Report, {size}: file", f"{report.stat().st_size / 1e6:.1f} MB", "target: 25 MB")
        for step, wall, cpu in use(report):
            row(f"Report, {size}: {step}", f"{wall:.2f} s ({cpu:.2f} s of CPU)", "target: 3 s")


def main():
    studies = {
        "the paper's published values": folders.published,
        "the paper's size, simulated": folders.simulated,
    }
    for size, write in studies.items():
        with tempfile.TemporaryDirectory() as results:
            folders.write_selection(write(results))
            measure(results, size)


if __name__ == "__main__":
    main()
