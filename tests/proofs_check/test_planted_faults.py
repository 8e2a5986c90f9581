"""Faults planted in the library, each with a claim of the report that it refutes.

They are planted on public names wherever that can say the fault, so that they outlive a change of
the library's inside.
"""

import inspect
import sys
from dataclasses import replace
from fractions import Fraction
from math import ceil

import pytest

import finite_robust as fr
from finite_robust.algorithms import weak_learners, weightings
from proofs_check.catalog import STATEMENTS
from proofs_check.running import examine
from proofs_check.sources import source_of

bounds, ln = fr.bounds, fr.bounds.ln
PARTS = [part for s in STATEMENTS if s.expect == "holds" for part in s.parts]
SOURCES = {part.claim: source_of(part.claim) for part in PARTS}
ALGORITHMS = [
    name
    for name, value in inspect.getmembers(fr, inspect.isfunction)
    if value.__module__.startswith("finite_robust.algorithms")
]
BOUNDS = [name for name, _ in inspect.getmembers(bounds, inspect.isfunction)]


def modules(package):
    return [module for name, module in list(sys.modules.items()) if name.startswith(package)]


@pytest.fixture
def plant(monkeypatch):
    """Replaces a function wherever it is imported, by `fault(the real one, *its arguments)`."""

    def forget():
        for module in modules("proofs_check"):
            for value in vars(module).values():
                if hasattr(value, "cache_clear"):
                    value.cache_clear()

    def replace_everywhere(name, fault):
        real = getattr(bounds if name in BOUNDS else fr, name)
        for module in modules("finite_robust"):
            if vars(module).get(name) is real:
                monkeypatch.setattr(module, name, lambda *args, **kw: fault(real, *args, **kw))

    forget()
    yield replace_everywhere
    forget()


def outcome(claim):
    part = next(part for part in PARTS if part.claim.name == claim)
    return examine(replace(part, broken=None, fails_with={})).verdict.outcome


def result(change):
    return lambda real, *args, **options: change(real(*args, **options))


def option(**changes):
    """Each change makes the value of an option from all the options."""
    return lambda real, *args, **given: real(
        *args, **given | {name: change(given) for name, change in changes.items()}
    )


halved, one_less, doubled = (
    result(lambda n: n // 2),
    result(lambda n: n - 1),
    result(lambda x: 2 * x),
)


def rounds_of(options):
    return bounds.roboost_rounds(beta=options["beta"], epsilon=options["epsilon"])


def unconditioned(real, learner, U, data, **options):
    return real(lambda _: learner(data), U, data, **options)


def on_the_natural_loss(_, learner, U, data, *, beta, **options):
    def weak(D):
        return fr.roboost(learner, U, D, beta=beta, epsilon="1/3").predictor

    return fr.alpha_boost(weak, data, **options)


def on_the_true_labels(real, learner, U, labeled, unlabeled, **options):
    return fr.roboost(learner, U, labeled, **options)


def abstaining(run):
    return replace(run, predictor=fr.Classifier(run.predictor.space, lambda _: fr.ABSTAIN))


def without_inflating(_, learner, U, data, **options):
    return fr.alpha_boost(learner, data, **options)


def at_the_first_radius(real, learner, Us, data):
    return real(learner, [Us[0]] * len(Us), data)


def shorter_streak(real, *args, mistake_bound, epsilon, delta, **options):
    L = bounds.streak_length(mistake_bound=mistake_bound, epsilon=epsilon, delta=delta)
    return real(*args, mistake_bound=mistake_bound, streak=L - 1, **options)


def half_of_k_ln_m(_, *, k, m, delta):
    return (k * ln(m) / 2 + ln(1 / delta)) / (m - k)


def ln_for_4_ln(_, *, m=0, **rates):
    return max(m, ceil(ln(1 / bounds.roboost_learner_failure(**rates))))


def twelve_for_112(real, m, multiplier="5/8"):
    return ceil(12 * ln(m)) if multiplier == "paper" else real(m, multiplier=multiplier)


def r_t(_, *, inflated, tries):
    return tries * bounds.alpha_boost_rounds(inflated)


FAULTS = {
    "at most 3 rounds": ("roboost", option(rounds=lambda _: 3), "with_the_librarys_constants"),
    "T halved": (
        "roboost",
        option(rounds=lambda o: rounds_of(o) // 2),
        "with_the_librarys_constants",
    ),
    "no conditioning": ("roboost", unconditioned, "roboost_is_this_loop"),
    "the printed abort": ("roboost", option(budget=lambda _: "per-example"), "one_budget_a_round"),
    "ln(1/ε)": (
        "roboost_rounds",
        option(epsilon=lambda o: 2 * o["epsilon"]),
        "with_the_librarys_constants",
    ),
    "one round short": ("roboost_rounds", one_less, "the_constants"),
    "a budget of 2m/ε": ("roboost_budget", halved, "near_the_budget"),
    "an error of βε": ("roboost_learner_error", doubled, "with_the_librarys_constants"),
    "a failure of 2δ/T": ("roboost_learner_failure", result(lambda p: 4 * p), "step_1"),
    "ln for 4 ln": ("roboost_sample_size", ln_for_4_ln, "near_the_budget"),
    "half of the draws": ("roboost_draws", halved, "the_constants"),
    "(1−β)^(T+1)": (
        "uncovered_mass",
        option(rounds=lambda o: o["rounds"] + 1),
        "eq_10_is_attained",
    ),
    "half of ε′": ("cascade_risk", option(error=lambda o: o["error"] / 2), "eq_11_is_attained"),
    "a reversed cascade": (
        "cascade",
        lambda real, hs, U: real(hs[::-1], U),
        "roboost_is_this_loop",
    ),
    "e^(−α)": ("alpha_boost_step", result(lambda alpha: alpha / 2), "the_printed_steps"),
    "12 for 112": ("alpha_boost_rounds", twelve_for_112, "five_ninths"),
    "a vote more": ("alpha_boost_votes", result(lambda n: n + 1), "the_certificate"),
    "a try short": ("alpha_boost_tries", one_less, "the_tries_suffice"),
    "T/3^(r+1)": ("alpha_boost_failure", result(lambda p: p / 3), "the_tries_suffice"),
    "α-Boost without U": ("alpha_boost", option(U=lambda _: None), "alpha_boost_finishes"),
    "the natural loss": ("two_layer_boost", on_the_natural_loss, "right_is_not_enough"),
    "half of the calls": ("two_layer_calls", halved, "calls_of_the_whole_schedule"),
    "the true labels": ("uroboost", on_the_true_labels, "the_count_of_labels"),
    "always abstaining": ("uroboost", result(abstaining), "the_library_end_to_end"),
    "one radius": ("granular_roboost", at_the_first_radius, "the_library_runs_this_loop"),
    "one vote": ("barely_robust_learner", option(votes=lambda _: 1), "a_vote_of_fresh_draws"),
    "1/τ for 1/τ²": ("label_vote_size", result(lambda n: n // 4), "a_vote_of_fresh_draws"),
    "two labels always": ("barely_robust_beta", option(labels=lambda _: 2), "the_library_finds_it"),
    "no multiplicities": (
        "sparsify",
        lambda real, votes, *a, **o: real(list(dict.fromkeys(votes)), *a, **o),
        "through_sparsify",
    ),
    "N 16 times smaller": (
        "sparsification_size",
        result(lambda N: N // 16),
        "at_the_papers_epsilon",
    ),
    "N halved": ("sparsification_size_by_dimension", halved, "the_sizes"),
    "k ln m halved": ("compression_risk", half_of_k_ln_m, "independent_errors"),
    "no union over k": (
        "robustify_risk",
        lambda _, **o: bounds.compression_risk(**o),
        "the_union_bound",
    ),
    "rT for (rT)²": ("robustify_calls", r_t, "learner_calls"),
    "another inner seed": (
        "robustify",
        option(seed=lambda o: o["rng"]),
        "rebuilt_with_a_random_learner",
    ),
    "no inflating": ("zero_robust_loss", without_inflating, "on_many_perturbations"),
    "Φ − 1": ("sauer", one_less, "sauer"),
    "a dual bound less": ("majority_dual_vc", one_less, "the_counts_give_the_bounds"),
    "a primal bound less": ("majority_vc", one_less, "the_counts_give_the_bounds"),
    "|U| calls": ("mistake_oracle_calls", result(lambda n: n + 1), "all_but_one_point_cost_a_call"),
    "L − 1 in the bound": ("streak_length", one_less, "calls_and_examples"),
    "L − 1 in the run": ("learn_with_mistake_oracle", shorter_streak, "calls_and_examples"),
    "half of M·L": ("online_sample_size", halved, "calls_and_examples"),
}


@pytest.mark.parametrize(("name", "fault", "claim"), FAULTS.values(), ids=list(FAULTS))
def test_a_fault_refutes_a_claim(name, fault, claim, plant):
    plant(name, fault)
    assert outcome(claim) == "refuted"


@pytest.mark.usefixtures("plant")
def test_accepting_a_weak_error_of_one_half_refutes_lemma_3_3(monkeypatch):
    monkeypatch.setattr(weak_learners, "_THIRD", Fraction(1, 2))
    assert outcome("five_ninths") == "refuted"


@pytest.mark.usefixtures("plant")
def test_drawing_from_the_first_weights_in_every_round_refutes_theorem_3_1(monkeypatch):
    monkeypatch.setattr(weightings.Weighting, "sample", lambda D, m, rng: D.data.sample(m, rng))
    assert outcome("each_loop_draws_from_its_weights") == "refuted"


class Called(BaseException):
    """Ends the search at the first call."""


@pytest.mark.parametrize("name", ALGORITHMS + BOUNDS)
def test_the_report_calls_every_algorithm_and_bound(name, plant):
    def stop(*_, **__):
        raise Called

    spelled = f"bounds.{name}" if name in BOUNDS else f"fr.{name}"
    parts = [part for part in PARTS if spelled in SOURCES[part.claim]]
    parts.sort(key=lambda part: part.proved)  # the solver reads a function, and may not call it
    plant(name, stop)
    with pytest.raises(Called):
        list(map(examine, parts))
