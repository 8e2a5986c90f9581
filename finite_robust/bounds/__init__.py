"""The papers' explicit bounds, rounded and compared exactly: no float decides."""

from finite_robust.bounds.bmsz22 import (
    barely_robust_beta as barely_robust_beta,
    cascade_risk as cascade_risk,
    gadget_risk as gadget_risk,
    geometric_tail as geometric_tail,
    label_vote_size as label_vote_size,
    per_example_abort as per_example_abort,
    roboost_budget as roboost_budget,
    roboost_draws as roboost_draws,
    roboost_learner_error as roboost_learner_error,
    roboost_learner_failure as roboost_learner_failure,
    roboost_rounds as roboost_rounds,
    roboost_sample_size as roboost_sample_size,
    two_layer_calls as two_layer_calls,
    uncovered_mass as uncovered_mass,
    weak_robust_risk as weak_robust_risk,
)
from finite_robust.bounds.mhs20 import (
    alpha_boost_failure as alpha_boost_failure,
    alpha_boost_rounds as alpha_boost_rounds,
    alpha_boost_step as alpha_boost_step,
    alpha_boost_tries as alpha_boost_tries,
    alpha_boost_votes as alpha_boost_votes,
    assouad as assouad,
    compression_risk as compression_risk,
    halving_mistakes as halving_mistakes,
    majority_dual_vc as majority_dual_vc,
    majority_vc as majority_vc,
    mistake_oracle_calls as mistake_oracle_calls,
    online_sample_size as online_sample_size,
    reduction_calls as reduction_calls,
    reduction_sample_size as reduction_sample_size,
    robustify_calls as robustify_calls,
    robustify_risk as robustify_risk,
    sauer as sauer,
    sparsification_size as sparsification_size,
    sparsification_size_by_dimension as sparsification_size_by_dimension,
    streak_failure as streak_failure,
    streak_length as streak_length,
)
from finite_robust.bounds.reals import ExactReal as ExactReal, exp as exp, ln as ln

__all__ = sorted(name for name, value in globals().items() if callable(value))


def __dir__() -> list[str]:
    return __all__
