"""The lower bounds: families to compute the best learner on, and games to play a reduction in."""

from finite_robust.constructions.error_against_beta import (
    constant_guesser,
    constant_guesser_failure,
    second_gadget,
)
from finite_robust.constructions.gadget import Gadget, barely_is_not_enough, guessing_confidence
from finite_robust.constructions.improper_class import (
    Family,
    proper_learning_fails,
    robust_loss_shatters,
)
from finite_robust.constructions.learner_game import (
    LearnerGame,
    many_learner_calls,
    nested_mistakes,
)
from finite_robust.constructions.oracle_game import OracleGame, many_oracle_calls, oracle_game_value
from finite_robust.constructions.players import (
    CallsTable,
    ask_for_each_point,
    chase_mistakes,
    read_the_thresholds,
    tabulate_calls,
)
from finite_robust.constructions.referee import Play
from finite_robust.constructions.subsets import SubsetAdversary

__all__ = [
    "CallsTable",
    "Family",
    "Gadget",
    "LearnerGame",
    "OracleGame",
    "Play",
    "SubsetAdversary",
    "ask_for_each_point",
    "barely_is_not_enough",
    "chase_mistakes",
    "constant_guesser",
    "constant_guesser_failure",
    "guessing_confidence",
    "many_learner_calls",
    "many_oracle_calls",
    "nested_mistakes",
    "oracle_game_value",
    "proper_learning_fails",
    "read_the_thresholds",
    "robust_loss_shatters",
    "second_gadget",
    "tabulate_calls",
]


def __dir__() -> list[str]:
    return __all__
