"""Balls in all of ℝᵈ, as far as the least robust risk on a point cloud can tell."""

import numpy as np

from finite_robust.core.arguments import expect
from finite_robust.core.balls import identity, read_ball
from finite_robust.core.data import Data
from finite_robust.core.geometry import Cloud
from finite_robust.core.perturbation import Perturbation, from_relation
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Number
from finite_robust.formatting.text import brief
from finite_robust.kernels.neighbors import cloud_ball


def ambient_conflicts(data: Data, radius: Number, metric: str) -> Perturbation:
    """A U under which two examples of different labels conflict exactly if their balls in ℝᵈ meet.

    `ball` on a point cloud moves a point only to other points of the cloud. Here the adversary may
    go anywhere within `radius`, so examples conflict within twice the radius. U lets each example
    of the first label move to those examples of the second, and moves nothing else. The least
    robust risk is then that in ℝᵈ; the risk of any other classifier has no such meaning.

    The data is on a `point_cloud`, with two labels and one on each point. The boundary is decided
    exactly, and only pairs of different labels are measured.

    >>> S = fr.Sample(fr.point_cloud([0, 2, 5]), [(0, "-"), (1, "+"), (2, "+")])
    >>> U = fr.ambient_conflicts(S, 1, "l2")
    >>> print(U(0), fr.robust_risk(fr.robust_bayes_classifier(U, S), U, S))
    {0, 1} 1/3
    """
    space = expect(data, Data, "the first argument").space
    if not isinstance(space, Cloud):
        raise InvalidInputError(f"the data must be on a fr.point_cloud, not on {brief(space)}")
    if not isinstance(metric, str):
        raise InvalidInputError(
            f'a ball in ℝᵈ needs the metric "l1", "l2", "linf" or "hamming", not {brief(metric)}'
        )
    name, bound = read_ball(space, radius, metric)
    labels, carriers = data.labels, data.regions()
    if len(labels) < 2:
        return identity(space)
    if len(labels) > 2:
        raise InvalidInputError(f"the data must have two labels, not {brief(labels)}")
    first, second = (carriers[y] for y in labels)
    if first & second:
        raise InvalidInputError(
            f"the point {next(iter(first & second))} has both labels: "
            "list its coordinates twice in the cloud, once for each"
        )
    bound *= 4 if name == "l2" else 2
    sides = np.flatnonzero(first.to_array()), np.flatnonzero(second.to_array())
    return from_relation(space, cloud_ball(space.coordinates, name, bound, sides))
