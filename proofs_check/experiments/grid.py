"""Moons on a fine grid, where the library does the boosting and tries every attack."""

import math
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from operator import or_

import numpy as np
from numpy.typing import ArrayLike

import finite_robust as fr
from proofs_check.experiments.adversary import Cascade, decide, distance_to_error
from proofs_check.experiments.datasets import Examples
from proofs_check.experiments.linear import Array, Linear, Vector
from proofs_check.experiments.scores import Scores
from proofs_check.experiments.training import fit_svm

CORNER, SIDES = (-1.75, -1.25), (4.5, 3.0)
"""The grid reaches 0.75 past the moons, so that its edge cuts off no ball that matters."""


@dataclass(frozen=True)
class Grid:
    gamma: Fraction
    cells: int
    """The number of steps in γ."""

    @property
    def step(self) -> float:
        return float(self.gamma / self.cells)

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(round(side / self.step) + 1 for side in SIDES)

    @cached_property
    def U(self) -> fr.Perturbation:
        return fr.ball(fr.grid(*self.shape), self.cells, "l2")

    def place(self, points: ArrayLike) -> Array:
        """Where points of the grid lie in the plane."""
        places: Array = np.asarray(points) * self.step + CORNER
        return places

    def snap(self, examples: Examples) -> fr.Sample:
        points = np.rint((examples.rows - CORNER) / self.step).astype(int).tolist()
        return fr.Sample(self.U.space, zip(map(tuple, points), examples.labels, strict=True))

    def examples(self, data: fr.Data) -> Examples:
        points, labels = zip(*data, strict=True)
        return Examples(self.place(points), np.array(labels))

    def classifier(self, h: Linear) -> fr.Classifier:
        scores = h.rounded_scores(self.place(np.indices(self.shape).reshape(2, -1).T))
        return fr.Classifier.from_regions(
            {y: fr.Region(self.U.space, y * scores > 0) for y in (-1, +1)}
        )


@dataclass(frozen=True)
class GridRun:
    grid: Grid
    C: float
    run: fr.RoBoostRun
    test: fr.Sample

    @cached_property
    def stages(self) -> tuple[Linear, ...]:
        """The SVMs behind the hypotheses. The learner is pure, so fitting again finds them."""
        return tuple(fit_svm(self.grid.examples(r.data), self.C) for r in self.run.rounds)

    def predictor(self, forced: bool) -> fr.Classifier:
        if not forced:
            return self.run.predictor
        hs, U = [r.hypothesis for r in self.run.rounds], self.grid.U
        return fr.granular_cascade(hs, [*[U] * (len(hs) - 1), fr.identity(U.space)])

    def safe(self, h: fr.Classifier) -> dict[int, fr.Region]:
        """For each label, the points from which h gives no other answer."""
        return {y: self.grid.U.box(h.region(y)) for y in (-1, +1)}

    @cached_property
    def scores(self) -> Scores:
        U, test = self.grid.U, self.test
        alone = [self.safe(r.hypothesis) for r in self.run.rounds]
        some = {y: reduce(or_, (safe[y] for safe in alone)) for y in (-1, +1)}
        others = self.predictor(False), self.predictor(True), fr.robust_bayes_classifier(U, test)
        return Scores._make(map(test.probability, [alone[0], some, *map(self.safe, others)]))


def boost_on_grid(grid: Grid, train: Examples, test: Examples, C: float, rounds: int) -> GridRun:
    def learner(data: fr.Data) -> fr.Classifier:
        return grid.classifier(fit_svm(grid.examples(data), C))

    run = fr.roboost(learner, grid.U, grid.snap(train), rounds=rounds)
    return GridRun(grid, C, run, grid.snap(test))


def compare_with_solver(run: GridRun) -> Counter[str]:
    """Count the test points where the solver and the grid "agree", are "close" or "contradict".

    Every point of the plane is within r = step/√2 of the grid. So a stage abstains there up to a
    margin between γ − 2r and γ, and an attack with 3r to spare on each face and r in length
    survives rounding to the grid. The two are close if moving the faces that far explains it.
    """
    grid, tally = run.grid, Counter[str]()
    r, gamma = grid.step / math.sqrt(2), float(grid.gamma)
    for forced in (False, True):
        cascade, safe = Cascade(run.stages, grid.gamma, forced), run.safe(run.predictor(forced))
        for point, y in run.test:
            x, is_safe = Vector(grid.place(point)), point in safe[y]
            if decide(cascade, x, y).outcome == ("safe" if is_safe else "attacked"):
                tally["agree"] += 1
                continue
            if is_safe:
                close = distance_to_error(cascade, x, y, 3 * r) > gamma - r
            else:
                close = distance_to_error(cascade, x, y, -2 * r) <= gamma
            tally["close" if close else "contradict"] += 1
    return tally
