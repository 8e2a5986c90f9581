"""What `import finite_robust` and small work load."""

import subprocess
import sys

HEAVY = {"numba", "scipy", "networkx", "hypothesis", "pandas", "matplotlib", "z3", "tqdm"}
SMALL_WORK = """
X = fr.line(8)
U, c = fr.ball(X, 1), fr.Classifier(X, "----++++")
W = fr.Perturbation({x: [x, 0] for x in X})
P = fr.uniform(X).labeled(c)
V = (U | W & U).overlap()
results = [
    hash(V), V <= W, V == U, V.is_symmetric(), repr(V), fr.robust_region(c, V), fr.attacks(c, V, P),
    fr.cascade([c], W), fr.majority([c]), fr.ball(fr.point_cloud([0.1, 0.2]), 0.1, "l2"),
    fr.ball(fr.cube(3), 1), fr.Perturbation.from_matrix([[1]]), fr.robust_risk(c, U, P),
    repr(fr.roboost(fr.scripted([c]), U, P, beta=0.5, epsilon=0.1)),
]
"""


def loaded_by(code):
    script = f"import sys, finite_robust as fr\n{code}\nprint(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_the_import_loads_nothing_heavier_than_numpy():
    assert loaded_by("") & {*HEAVY, "mpmath", "tabulate", "numpy"} == {"numpy"}


def test_work_on_eight_points_loads_nothing_heavy():
    assert loaded_by(SMALL_WORK) & HEAVY == set()
