"""The lower bounds: families to compute the best learner on, and games to play a reduction in."""

from finite_robust.constructions.error_against_beta import (
    constant_guesser as constant_guesser,
    constant_guesser_failure as constant_guesser_failure,
    second_gadget as second_gadget,
)
from finite_robust.constructions.gadget import (
    Gadget as Gadget,
    barely_is_not_enough as barely_is_not_enough,
    guessing_confidence as guessing_confidence,
)
from finite_robust.constructions.improper_class import (
    Family as Family,
    proper_learning_fails as proper_learning_fails,
    robust_loss_shatters as robust_loss_shatters,
)
from finite_robust.constructions.learner_game import (
    LearnerGame as LearnerGame,
    many_learner_calls as many_learner_calls,
    nested_mistakes as nested_mistakes,
)
from finite_robust.constructions.oracle_game import (
    OracleGame as OracleGame,
    many_oracle_calls as many_oracle_calls,
    oracle_game_value as oracle_game_value,
)
from finite_robust.constructions.players import (
    CallsTable as CallsTable,
    ask_for_each_point as ask_for_each_point,
    chase_mistakes as chase_mistakes,
    read_the_thresholds as read_the_thresholds,
    tabulate_calls as tabulate_calls,
)
from finite_robust.constructions.referee import Play as Play
from finite_robust.constructions.subsets import SubsetAdversary as SubsetAdversary

__all__ = sorted(name for name, value in globals().items() if callable(value))


def __dir__() -> list[str]:
    return __all__
