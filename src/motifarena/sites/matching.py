"""Which predictions are true: each needs a known site of its own."""

from collections import defaultdict, deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from motifarena.arrays import Integers
from motifarena.genomics.intervals import Spans, overlapping_pairs

OVERLAP_PERCENT = 70
"""Of the shorter of a prediction and a site."""


class Counts(NamedTuple):
    predictions: int
    true_predictions: int
    found_sites: int


def count_matches(predicted: Spans, cluster: Integers, known: Spans) -> Counts:
    """Evaluate predictions against sites sorted by start.

    Spans with one `cluster` number are one prediction, true only if all of them match. Earlier
    matches make way where they can, so single sites get the most matches possible, in any order.
    """
    choices: dict[int, list[int]] = defaultdict(list)
    for span, site in zip(*(side.tolist() for side in _overlaps(predicted, known)), strict=True):
        choices[span].append(site)
    sizes = np.bincount(cluster)
    members: dict[int, list[int]] = defaultdict(list)
    for span, number in zip(choices, cluster[list(choices)].tolist(), strict=True):
        members[number].append(span)
    holders: dict[int, int] = {}
    true = 0
    for number, spans in members.items():
        if len(spans) < sizes[number]:
            continue
        undo: list[tuple[int, int | None]] = []
        if all(_seat(span, choices, holders, undo) for span in spans):
            true += 1
            continue
        for site, holder in reversed(undo):
            if holder is None:
                del holders[site]
            else:
                holders[site] = holder
    return Counts(int(np.count_nonzero(sizes)), true, len(holders))


def _overlaps(predicted: Spans, known: Spans) -> tuple[Integers, Integers]:
    """Every span and site that overlap enough."""
    spans, sites, shared = overlapping_pairs(predicted, known)
    lengths = (predicted.ends - predicted.starts)[spans], (known.ends - known.starts)[sites]
    enough = 100 * shared >= OVERLAP_PERCENT * np.minimum(*lengths)
    return spans[enough], sites[enough]


def _seat(
    span: int,
    choices: Mapping[int, Sequence[int]],
    holders: dict[int, int],
    undo: list[tuple[int, int | None]],
) -> bool:
    """Give `span` a site, moving others along the shortest path that ends at a free one."""
    came_from: dict[int, int | None] = dict.fromkeys(choices[span])
    queue = deque(came_from)
    while queue and queue[0] in holders:
        taken = queue.popleft()
        for other in choices[holders[taken]]:
            if other not in came_from:
                came_from[other] = taken
                queue.append(other)
    site = queue[0] if queue else None
    while site is not None:
        vacated = came_from[site]
        undo.append((site, holders.get(site)))
        holders[site] = span if vacated is None else holders[vacated]
        site = vacated
    return bool(queue)
