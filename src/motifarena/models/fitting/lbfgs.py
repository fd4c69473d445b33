"""A few steps of L-BFGS. Importing SciPy's takes longer than discovering a motif."""

from collections.abc import Callable

import numpy as np

from motifarena.arrays import Floats

Function = Callable[[Floats], tuple[float, Floats]]

LEAST_GAIN = 1e-4


def maximise(function: Function, point: Floats, evaluations: int) -> Floats:
    """Climb a function that returns its value and gradient, by at most 1 a step in any variable."""
    value, gradient = function(point)
    history: list[tuple[Floats, Floats]] = []
    step = gradient / (2 * np.abs(gradient).max() + 1e-12)
    for _ in range(evaluations):
        new_value, new_gradient = function(point + step)
        if new_value < value:
            step = step / 3
            continue
        if np.vdot(step, gradient - new_gradient) > 0:
            history.append((step, gradient - new_gradient))
        point, value, gradient = point + step, new_value, new_gradient
        step = _newton_step(gradient, history) if history else step
        if np.vdot(step, gradient) < LEAST_GAIN:
            break
        step = step / max(1.0, np.abs(step).max())
    return point


def _newton_step(gradient: Floats, history: list[tuple[Floats, Floats]]) -> Floats:
    """The gradient times the inverse curvature that past steps and their effects imply."""
    direction, shares = gradient.copy(), []
    for step, change in reversed(history):
        shares.append(np.vdot(step, direction) / np.vdot(step, change))
        direction -= shares[-1] * change
    step, change = history[-1]
    direction *= np.vdot(step, change) / np.vdot(change, change)
    for (step, change), share in zip(history, reversed(shares), strict=True):
        direction += (share - np.vdot(change, direction) / np.vdot(step, change)) * step
    return direction
