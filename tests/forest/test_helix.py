import numpy as np
import pytest

from motifarena.forest.helix import axis_points, curvature, torsion


def steps(count, **values):
    names = ("shift", "slide", "rise", "tilt", "roll", "twist")
    return np.column_stack([np.broadcast_to(values.get(name, 0.0), count) for name in names])


def test_straight_dna_has_no_curvature():
    points = axis_points(steps(30, rise=3.4, twist=np.linspace(28, 40, 30)))
    assert points == pytest.approx(np.outer(np.arange(31), [0, 0, 3.4]))
    assert curvature(points) == pytest.approx(0)


@pytest.mark.parametrize("twist", [0, 36])
def test_circular_dna_closes_and_has_the_curvature_of_its_circle(twist):
    """A hundred steps, each bent by 3.6 degrees toward one side however the helix has turned."""
    phase = np.radians(twist * (np.arange(100) + 0.5))
    bend = {"roll": 3.6 * np.cos(phase), "tilt": 3.6 * np.sin(phase)}
    points = axis_points(steps(100, rise=3.4, twist=twist, **bend))
    radius = 3.4 / (2 * np.sin(np.pi / 100))
    assert points[-1] == pytest.approx(points[0], abs=1e-9)
    assert curvature(points) == pytest.approx(1 / radius)
    assert torsion(points) == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize("twist", [36, -36])
def test_a_constant_slide_winds_the_axis_by_the_twist(twist):
    """The centres lie on a helix, whose radius and dihedral angle follow from geometry."""
    points = axis_points(steps(20, rise=3.4, slide=1.5, twist=twist))
    angles, radius = np.radians(twist) * np.arange(21), 1.5 / (2 * np.sin(np.radians(18)))
    helix = np.column_stack([radius * np.cos(angles), radius * np.sin(angles), 3.4 * np.arange(21)])
    assert curvature(points) == pytest.approx(curvature(helix))
    assert torsion(points) == pytest.approx(torsion(helix))
    assert (np.sign(torsion(points)) == np.sign(twist)).all()


def test_torsion_is_the_dihedral_angle_of_biopython():
    from Bio.PDB.vectors import Vector, calc_dihedral

    points = np.random.default_rng(0).normal(size=(20, 4, 3))
    expected = [np.degrees(calc_dihedral(*map(Vector, four))) for four in points]
    assert torsion(points)[:, 0] == pytest.approx(expected)
