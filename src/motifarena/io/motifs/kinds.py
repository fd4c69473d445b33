"""What a matrix's numbers are, and the counts or probabilities that they stand for."""

import numpy as np

from motifarena.errors import InputError
from motifarena.io.motifs.logodds import from_log_odds
from motifarena.kernels._numbers import extremes
from motifarena.models.motif import Matrix

KINDS = ("counts", "probabilities", "affinities", "log-odds", "log-affinities", "energies")

_ROUNDING = 0.1
"""How far from 1 a position's probabilities may sum."""
_EVEN = 0.98
"""The least ratio of two positions' totals, in weighted counts of one set of sites."""
_LARGEST_ENERGY = 30
_ASK = (
    "if you know what they are, put that before the file's name: `energies:FILE` (ΔΔG/RT, lowest "
    "best), `log-affinities:FILE` (natural logarithms, highest best) or `counts:FILE`"
)


def interpret(matrix: Matrix, kind: str, expects_counts: bool) -> tuple[str, Matrix, float]:
    """The kind, told from the numbers if not stated; counts or shares; their greatest total."""
    least, total, least_total, single_zeros, is_whole = extremes(matrix)
    if not total <= 1e15:  # Also NaN.
        raise InputError("has a value that is too large or not a number")
    if kind in ("energies", "log-affinities"):
        logs = -matrix if kind == "energies" else matrix
        if not np.isfinite(best := logs.max(axis=1, keepdims=True)).all():
            raise InputError("has a position at which the best base has no finite value")
        affinities = np.exp(logs - best)
        return kind, affinities / affinities.sum(axis=1, keepdims=True), 1
    if kind == "log-odds" or (least < 0 and not kind):
        if (probabilities := from_log_odds(matrix)) is None:
            values = "has negative values, but is" if least < 0 else "is"
            raise InputError(f"{values} not log-odds in base 2, e or 10; {_ASK}")
        return "log-odds", probabilities, 1
    if least < 0:
        raise InputError(f"has negative values, which {kind} cannot be")
    if kind or total == 0:
        return kind or "counts", matrix, total
    if least_total >= 1 - _ROUNDING and total <= 1 + _ROUNDING:
        return "probabilities", matrix, total
    if total <= 4 and not (is_whole or expects_counts) and (matrix.max(axis=1) == 1).all():
        return "affinities", matrix, total
    # Energies are measured from each position's best base. Counts rarely lack just one throughout.
    if single_zeros == len(matrix) > 5:
        are_counts = least_total >= _EVEN * total and total > 2 * _LARGEST_ENERGY
    elif least == 1 and not is_whole and (matrix.min(axis=1) == 1).all():
        are_counts = least_total >= _EVEN * total  # Relative dissociation constants are not.
    elif expects_counts:
        are_counts = True
    else:
        is_plain = is_whole or least_total >= _EVEN * total or total >= 4 * _LARGEST_ENERGY
        are_counts = total > 1.5 and (is_plain or _are_uneven_counts(matrix))
    if are_counts:
        return "counts", matrix, total
    raise InputError(f"has numbers that are neither counts, probabilities nor log-odds; {_ASK}")


def _are_uneven_counts(matrix: Matrix) -> bool:
    """Whole, but for a pseudocount, or else too large to be energies."""
    counts = matrix - matrix.min()
    return bool(matrix.max() >= _LARGEST_ENERGY or np.abs(counts - counts.round()).max() < 1e-6)
