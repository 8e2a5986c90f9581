"""Adversarially robust learning theory, computed exactly on finite spaces.

Docstrings cite two papers, and their examples assume `import finite_robust as fr`.

- BMSZ22: Blum, Montasser, Shakhnarovich and Zhang, "Boosting Barely Robust Learners", 2022.
- MHS20: Montasser, Hanneke and Srebro, "Reducing Adversarially Robust Learning to Non-Robust PAC
  Learning", 2020.
"""

import importlib as _importlib
import typing as _typing

from finite_robust import bounds
from finite_robust.boosting.barely_robust import RoBoostRound, RoBoostRun, roboost
from finite_robust.ceilings import limits
from finite_robust.checking.assertions import AtMost, assume, at_most
from finite_robust.checking.checker import check
from finite_robust.checking.claims import Claim, claim
from finite_robust.checking.verdict import Verdict
from finite_robust.core.balls import ball, identity
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data, LabeledDistribution, Sample
from finite_robust.core.distribution import Distribution, uniform
from finite_robust.core.geometry import cube, grid, line, point_cloud
from finite_robust.core.labels import ABSTAIN
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import Region
from finite_robust.core.space import Space
from finite_robust.core.vote import disagreement, majority
from finite_robust.errors import (
    BrokenPromiseError,
    FiniteRobustError,
    InvalidInputError,
    TooLargeError,
    UndecidedError,
    UnmetPremiseError,
)
from finite_robust.learning.learners import scripted
from finite_robust.robustness.abstention import cascade, selective
from finite_robust.robustness.regions import robust_region
from finite_robust.robustness.risks import attacks, exact_in_ball_risk, risk, robust_risk

__all__ = [
    "ABSTAIN",
    "AtMost",
    "BrokenPromiseError",
    "Claim",
    "Classifier",
    "Data",
    "Distribution",
    "FiniteRobustError",
    "InvalidInputError",
    "LabeledDistribution",
    "Perturbation",
    "Region",
    "RoBoostRound",
    "RoBoostRun",
    "Sample",
    "Space",
    "TooLargeError",
    "UndecidedError",
    "UnmetPremiseError",
    "Verdict",
    "assume",
    "at_most",
    "attacks",
    "ball",
    "bounds",
    "cascade",
    "check",
    "claim",
    "cube",
    "disagreement",
    "exact_in_ball_risk",
    "grid",
    "identity",
    "limits",
    "line",
    "majority",
    "point_cloud",
    "risk",
    "roboost",
    "robust_region",
    "robust_risk",
    "scripted",
    "selective",
    "strategies",
    "uniform",
]

if _typing.TYPE_CHECKING:
    from finite_robust import strategies
else:

    def __getattr__(name):
        if name == "strategies":  # Hypothesis takes longer to import than everything else
            return _importlib.import_module("finite_robust.strategies")
        raise AttributeError(f"module 'finite_robust' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
