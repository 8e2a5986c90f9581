# The public interface. __init__.py reads this list, so each name stands here alone.

from . import bounds as bounds, strategies as strategies
from .boosting.barely_robust import (
    RoBoostRound as RoBoostRound,
    RoBoostRun as RoBoostRun,
    roboost as roboost,
)
from .ceilings import limits as limits
from .checking.assertions import AtMost as AtMost, assume as assume, at_most as at_most
from .checking.checker import check as check
from .checking.claims import Claim as Claim, claim as claim
from .checking.verdict import Verdict as Verdict
from .core.balls import ball as ball, identity as identity
from .core.classifier import Classifier as Classifier
from .core.data import Data as Data, LabeledDistribution as LabeledDistribution, Sample as Sample
from .core.distribution import Distribution as Distribution, uniform as uniform
from .core.geometry import cube as cube, grid as grid, line as line, point_cloud as point_cloud
from .core.labels import ABSTAIN as ABSTAIN
from .core.perturbation import Perturbation as Perturbation
from .core.region import Region as Region
from .core.space import Space as Space
from .core.vote import disagreement as disagreement, majority as majority
from .errors import (
    BrokenPromiseError as BrokenPromiseError,
    FiniteRobustError as FiniteRobustError,
    InvalidInputError as InvalidInputError,
    TooLargeError as TooLargeError,
    UndecidedError as UndecidedError,
    UnmetPremiseError as UnmetPremiseError,
)
from .learning.learners import scripted as scripted
from .robustness.abstention import cascade as cascade, selective as selective
from .robustness.regions import robust_region as robust_region
from .robustness.risks import (
    attacks as attacks,
    exact_in_ball_risk as exact_in_ball_risk,
    risk as risk,
    robust_risk as robust_risk,
)
