"""The path of the helix axis, and its curvature and torsion."""

import numpy as np

from motifarena.arrays import Floats

STEP_PARAMETERS = ("shift", "slide", "rise", "tilt", "roll", "twist")
_Y, _Z = 1, 2


def axis_points(steps: Floats) -> Floats:
    """(..., n + 1, 3) centres of the base pairs, from (..., n, 6) steps in ångströms and degrees.

    As in 3DNA, a step bends about a hinge between its two pairs, and moves in their mean frame.
    """
    tilt, roll, twist = np.moveaxis(np.radians(steps[..., 3:]), -1, 0)
    bend, hinge = np.hypot(tilt, roll), np.arctan2(tilt, roll)
    to_hinge = _rotation(_Z, twist / 2 - hinge)
    turns = to_hinge @ _rotation(_Y, bend) @ _rotation(_Z, twist / 2 + hinge)
    moves = to_hinge @ _rotation(_Y, bend / 2) @ _rotation(_Z, hinge) @ steps[..., :3, None]
    frame, points = np.eye(3), [np.zeros((*steps.shape[:-2], 3))]
    for step in range(steps.shape[-2]):
        points.append(points[-1] + (frame @ moves[..., step, :, :])[..., 0])
        frame = frame @ turns[..., step, :, :]
    return np.stack(points, axis=-2)


def curvature(points: Floats) -> Floats:
    """(..., n - 2): one over the radius of the circle through each three consecutive points."""
    chords = np.diff(points, axis=-2)
    first, second = chords[..., :-1, :], chords[..., 1:, :]
    sides = _length(first) * _length(second) * _length(first + second)
    return 2 * _length(np.cross(first, second)) / sides


def torsion(points: Floats) -> Floats:
    """(..., n - 3): the dihedral angle of each four consecutive points, right-handed degrees."""
    chords = np.diff(points, axis=-2)
    normals = np.cross(chords[..., :-1, :], chords[..., 1:, :])
    before, after = normals[..., :-1, :], normals[..., 1:, :]
    sine = _length(chords[..., 1:-1, :]) * np.vecdot(chords[..., :-2, :], after)
    angles = np.degrees(np.arctan2(sine, np.vecdot(before, after)))
    # Three points in a line make no plane, and the angle would be rounding noise.
    return np.where(np.minimum(_length(before), _length(after)) < 1e-9, 0, angles)


def _length(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=-1))


def _rotation(axis: int, angles: Floats) -> Floats:
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrices = np.zeros((*angles.shape, 3, 3))
    matrices[..., axis, axis] = 1
    matrices[..., first, first] = matrices[..., second, second] = np.cos(angles)
    matrices[..., second, first], matrices[..., first, second] = np.sin(angles), -np.sin(angles)
    return matrices
