# The public interface. __init__.py reads this list, so each name stands here alone.

from . import bounds as bounds, constructions as constructions, strategies as strategies
from .algorithms.agnostic_robustify import (
    AgnosticRun as AgnosticRun,
    agnostic_robustify as agnostic_robustify,
)
from .algorithms.alpha_boost import alpha_boost as alpha_boost
from .algorithms.alpha_boost_runs import (
    AlphaBoostRound as AlphaBoostRound,
    AlphaBoostRun as AlphaBoostRun,
    RobustifyRun as RobustifyRun,
)
from .algorithms.granular_roboost import (
    granular_cascade as granular_cascade,
    granular_roboost as granular_roboost,
)
from .algorithms.inflation import inflate as inflate, project as project
from .algorithms.learn_with_mistake_oracle import (
    learn_with_mistake_oracle as learn_with_mistake_oracle,
)
from .algorithms.mistake_oracle import mistake_oracle as mistake_oracle
from .algorithms.online_runs import OnlineRound as OnlineRound, OnlineRun as OnlineRun
from .algorithms.roboost import roboost as roboost
from .algorithms.roboost_runs import (
    RoBoostRound as RoBoostRound,
    RoBoostRun as RoBoostRun,
    URoBoostRun as URoBoostRun,
)
from .algorithms.robustify import robustify as robustify
from .algorithms.sampling_oracle import (
    SamplingOracle as SamplingOracle,
    sampling_oracle as sampling_oracle,
)
from .algorithms.selective_boost import (
    SelectiveBoostRound as SelectiveBoostRound,
    SelectiveBoostRun as SelectiveBoostRun,
    selective_boost as selective_boost,
)
from .algorithms.sparsify import sparsify as sparsify
from .algorithms.strong_to_barely import (
    barely_robust_learner as barely_robust_learner,
    expand_label as expand_label,
)
from .algorithms.two_layer_boost import two_layer_boost as two_layer_boost
from .algorithms.uroboost import uroboost as uroboost
from .algorithms.zero_robust_loss import zero_robust_loss as zero_robust_loss
from .chance.choices import Chance as Chance, chance_from as chance_from
from .chance.laws import Law as Law, law as law
from .checking.assertions import (
    AtMost as AtMost,
    assume as assume,
    at_most as at_most,
    invariant as invariant,
)
from .checking.checker import check as check
from .checking.claims import Claim as Claim, claim as claim
from .checking.kinds import PartialClassifier as PartialClassifier, Point as Point
from .checking.proofs.proof import Proof as Proof
from .checking.queries import (
    Maximum as Maximum,
    Premise as Premise,
    check_premises as check_premises,
    find as find,
    maximize as maximize,
)
from .checking.verdict import Verdict as Verdict
from .core.all_regions import all_regions as all_regions
from .core.balls import ball as ball, identity as identity
from .core.classifier import Classifier as Classifier
from .core.data import Data as Data, LabeledDistribution as LabeledDistribution, Sample as Sample
from .core.distribution import Distribution as Distribution, uniform as uniform
from .core.geometry import cube as cube, grid as grid, line as line, point_cloud as point_cloud
from .core.hypothesis_class import HypothesisClass as HypothesisClass
from .core.labels import ABSTAIN as ABSTAIN
from .core.perturbation import Perturbation as Perturbation
from .core.region import Region as Region
from .core.side_by_side import table as table
from .core.space import Space as Space
from .core.textbook_classes import (
    all_classifiers as all_classifiers,
    intervals as intervals,
    monotone_conjunctions as monotone_conjunctions,
    monotone_disjunctions as monotone_disjunctions,
    neighborhoods as neighborhoods,
    rectangles as rectangles,
    thresholds as thresholds,
)
from .core.vote import disagreement as disagreement, majority as majority
from .dimensions.growth import growth_function as growth_function
from .dimensions.littlestone import (
    MistakeTree as MistakeTree,
    deepest_mistake_tree as deepest_mistake_tree,
    littlestone_dimension as littlestone_dimension,
)
from .dimensions.robust_shattering import (
    largest_robustly_shattered_set as largest_robustly_shattered_set,
    robust_shattering_dimension as robust_shattering_dimension,
)
from .dimensions.vc import (
    dual_vc_dimension as dual_vc_dimension,
    largest_dual_shattered_set as largest_dual_shattered_set,
    largest_shattered_set as largest_shattered_set,
    vc_dimension as vc_dimension,
)
from .display.pictures import draw as draw, to_tikz as to_tikz
from .errors import (
    BrokenPromiseError as BrokenPromiseError,
    FiniteRobustError as FiniteRobustError,
    InvalidInputError as InvalidInputError,
    NotRealizableError as NotRealizableError,
    OutOfTimeError as OutOfTimeError,
    TooLargeError as TooLargeError,
    UndecidedError as UndecidedError,
    UnmetPremiseError as UnmetPremiseError,
)
from .learning.bayes import bayes_learner as bayes_learner, bayes_robust_risk as bayes_robust_risk
from .learning.class_learners import (
    erm as erm,
    robust_erm as robust_erm,
    worst_barely_robust_learner as worst_barely_robust_learner,
    worst_weak_learner as worst_weak_learner,
)
from .learning.estimators import sklearn_learner as sklearn_learner
from .learning.learners import scripted as scripted
from .learning.minimax.minimax_risk import (
    Minimax as Minimax,
    minimax_robust_risk as minimax_robust_risk,
)
from .learning.online import (
    SOA as SOA,
    Elimination as Elimination,
    Halving as Halving,
    OnlineLearner as OnlineLearner,
)
from .learning.worst_case.failure import (
    WorstCase as WorstCase,
    sample_complexity as sample_complexity,
    worst_case_failure as worst_case_failure,
)
from .lessons.catalog import demo as demo, demos as demos
from .lessons.exercise import Exercise as Exercise, Feedback as Feedback
from .lessons.lesson import Lesson as Lesson
from .lessons.step import Step as Step
from .optimum.ambient import ambient_conflicts as ambient_conflicts
from .optimum.robust_bayes import robust_bayes_classifier as robust_bayes_classifier
from .robustness.abstention import cascade as cascade, selective as selective
from .robustness.class_risks import (
    robust_loss_class as robust_loss_class,
    robust_risks as robust_risks,
)
from .robustness.regions import robust_region as robust_region
from .robustness.risks import (
    attacks as attacks,
    exact_in_ball_risk as exact_in_ball_risk,
    risk as risk,
    robust_risk as robust_risk,
)
from .size_limits import limits as limits
from .storage import load as load, save as save
from .workbench.bench import Workbench as Workbench
from .workbench.explorer import explore as explore
from .workbench.player import Player as Player
