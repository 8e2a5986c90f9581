"""A valid call of each public function, as source text over inputs of n points."""

from collections import defaultdict
from collections.abc import Callable
from inspect import getmembers, isfunction, signature
from math import isqrt
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
from sklearn.tree import DecisionTreeClassifier

import finite_robust as fr

LINEAR = """
Space(names); line(n); grid(n // 8, 8); point_cloud(coordinates); Region(X, points)
Perturbation(targets, space=X, missing="self"); identity(X); ball(X, 1)
ball(cloud, 1, "l2"); Perturbation.from_graph(G, reflexive=True)
Perturbation.from_matrix(matrix, space=X); Perturbation.from_bipartite(B)
W.to_graph(); W.to_bipartite(); W.to_matrix(); W.overlap().to_matrix(); W.inverse()
W.box(R); W.diamond(R); W.image(R); W(1); W.is_symmetric(); R.to_array(); h(1); h.region(1)
Classifier(X, labels); Classifier.from_regions(regions); disagreement(h, c); majority(hs)
Distribution(X, masses); Distribution.from_weights(X, weights); uniform(X, points)
LabeledDistribution(X, joint); LabeledDistribution.from_weights(X, joint); Sample(X, examples)
D.mass(R); D.given(R); D.labeled(c); D.sample(n, 0); P.sample(n, 0, distinct=True); P.marginal()
P.probability(regions); robust_region(h, W); selective(h, W); cascade(hs, W); risk(h, P)
robust_risk(h, W, P); attacks(h, W, P); exact_in_ball_risk(h, c, W, D); expand_label(h, W, 1)
granular_cascade(hs, nested); robust_bayes_classifier(U, noisy); ambient_conflicts(dots, 1, "l2")
neighborhoods(W); HypothesisClass(X, hs); scripted(hs); inflate(U, S); project(U, S, inflated)
roboost(learner, U, P, beta="1/2", epsilon="1/10", m=8, budget="pooled", rng=0)
roboost(learner, U, P, rounds=2); uroboost(learner, U, S, D, rounds=2, m=8, rng=0)
granular_roboost(learner, nested, P, epsilon="1/10", m=8, rng=0)
barely_robust_learner(learner, U)(P); sparsify(hs, S, U=U, rng=0)
alpha_boost(perfect, S, U=U, m=8, until="margin", multiplier="5/8", tries=20, rng=0)
two_layer_boost(perfect, U, S, beta="1/2", rng=0)
zero_robust_loss(perfect, U, S, m=8, rng=0); robustify(perfect, U, S, m=8, seed=0, rng=0)
selective_boost(perfect, U, P, beta="1/2", error="1/10", epsilon="1/4", m=8, rng=0)
W.with_edge(0, 5); W.without_edge(0, first); W.with_targets(0, few); W.boxes([R]); W - U; W | U
h.flip(1); h.with_label(1, 1); R.with_point(1); R.without_point(1); R.union(few); X.with_point("a")
D.move(0, 1); D.with_mass(0, "1/2"); P.flip(0); P.with_label(0, 1); P.with_mass(example, "1/2")
S.with_example(0, 1); S.without_example(0, -1); explore(U=W, h=h, P=P).risks
R & R; R <= R; h == c; W == U; {W}; {P}; h.parts(); [*R]; [*P.items()]; repr(W); repr(P)
robust_bayes_classifier(W, noisy); W.is_reflexive()
sklearn_learner(tree)(S); mistake_oracle(U, "first")
table(U=W, h=h, points=few); draw(h, U, P, title="t"); save(path, U=W, h=h, P=P); load(saved)
"""
TABLES = """
thresholds(X); F.dual(); F.restrict(points); F.map(identical); H.index(c); F | H; F & H
robust_risks(F, W, P); robust_loss_class(F, W); erm(F)(S); robust_erm(F, W)(S); erm(F)(noisy)
worst_weak_learner(H, "1/3")(S); worst_barely_robust_learner(H, U, beta="1/2", epsilon="1/4")(S)
vc_dimension(H, seconds=60); largest_shattered_set(H); dual_vc_dimension(H)
largest_dual_shattered_set(H); growth_function(H, 2); littlestone_dimension(H)
deepest_mistake_tree(H); robust_shattering_dimension(H, U); largest_robustly_shattered_set(H, U)
Halving(F).update(0, -1).predictor; SOA(H).update(0, -1).predictor
learn_with_mistake_oracle(online, mistakes, P, mistake_bound=12, epsilon="1/4", delta="1/4", rng=0)
robustify(perfect, sampling_oracle(U), S, m=8, m0=4, rng=0)
agnostic_robustify(wise, U, flawed, among=H, m=8, rng=0); F.with_member(c); H.without_member(c)
alpha_boost(erm(weak), S); robustify(erm(weak), alone, S, rng=0); sparsify([*weak], S, rng=0)
roboost(robust_erm(F, W), W, noisy, rounds=8); robust_bayes_classifier(wide, noisy)
bayes_robust_risk(U, family, 1, among=H); bayes_learner(U, family)(S); intervals(side)
"""
GROWING = """
cube(bits); all_classifiers(tiny, 2); rectangles(plane); short.majorities(3); all_regions(tiny)
monotone_disjunctions(corners); monotone_conjunctions(corners); Elimination(corners).predictor
vc_dimension(tall); dual_vc_dimension(tall); littlestone_dimension(tall); growth_function(tall, 3)
robust_shattering_dimension(tall, blur); SOA(tall).predictor; vc_dimension(neighborhoods(W))
law(die); chance_from(0).choice(points); chance_from(0).subset(points); rolls.probability(bool)
rolls.map(bool); rolls.mean(); rolls.quantile("1/2"); chance_from(0).multiset(points, n)
chance_from(0).trials(root, "1/2", budget=n); chance_from(0).iterate(stay, 0, n)
worst_case_failure(fitting, still, steps, m=root, epsilon="1/4")
sample_complexity(fitting, still, steps, epsilon="1/4", delta="1/4", up_to=bits)
minimax_robust_risk(steps, still, bits, among=steps, tolerance="1/10", seconds=5)
to_tikz(h, U, P, names=latex); demo("robust-risk", U=U); explore(guess, R=R).why
explore(R=R).drop_point(0); explore(U=W, h=h).to_python(); W.to_latex(); P.to_latex()
constructions.barely_is_not_enough(bits); constructions.guessing_confidence(k=root, m=n, beta="1/4")
constructions.proper_learning_fails(third); constructions.robust_loss_shatters(bits)
constructions.many_learner_calls(epsilon="1/2", T=third, pairs=1, rng=0).play(chase, m=1, rng=0)
constructions.many_oracle_calls(bits, 0).play(ask); constructions.oracle_game_value(bits)
constructions.second_gadget(third); constructions.nested_mistakes(epsilon="1/2", T=third, rng=0)
constructions.constant_guesser_failure(k=root, m=root, guess="1/2", beta="1/4", epsilon="1/4")
constructions.tabulate_calls(players, epsilon="1/2", T=depths, pairs=1, m=1, rng=0)
"""
SIZELESS = """
claim(guess, labels=2, length=3); assume(True, "name"); at_most(0, 1); check_premises(guess)
check(guess, points=1, seconds=0.2, engine="exhaustive", rng=0); invariant(True, "name")
chance_from(0).coin("1/3"); chance_from(0).collapse(die); chance_from(0).reusable(die)()
find(guess); maximize(size, points=1); demos(); limits(points=99).__enter__
constructions.constant_guesser("1/2")
"""
_RATES = ("beta", "epsilon", "delta", "error", "tau", "uncovered", "risk")
_USUAL = defaultdict(lambda: "n", dict.fromkeys(_RATES, "small"))
_USUAL |= {"k": "root", "vc": "root", "multiplier": '"5/8"'}
BOUNDS = "\n".join(
    f"bounds.{name}({', '.join(f'{p}={_USUAL[p]}' for p in signature(f).parameters)})"
    for name, f in getmembers(fr.bounds, isfunction)
)
SIZES = {
    LINEAR: (8, 10_000, 100_000),
    TABLES: (8, 500, 1_600),
    GROWING: (8, 100, 1_000),
    BOUNDS: (8, 100, 1_000),
    SIZELESS: (8,),
}
"""The values of n for each group. The last input is ten times the one before: a table has n
members on n points, and a bound gets n or √n for each count and 1/n for each rate."""


def calls(group: str) -> list[str]:
    return [call for line in group.strip().splitlines() for call in line.split("; ")]


def guess(R: fr.Region) -> bool:
    fr.assume(R)
    return bool(R)


def size(R: fr.Region) -> int:
    return len(R)


def inputs(n: int, folder: Path) -> dict[str, Callable[[], Any]]:
    """How to make each name that the calls use. Objects are made anew, so nothing is cached."""
    rng = np.random.default_rng(n)
    labels, weights = rng.choice([-1, 1], n), rng.integers(1, 100, n)
    coordinates, ends = rng.random((n, 2)) * n**0.5, rng.integers(n, size=(n, 3)).tolist()
    X, half, saved = fr.line(n), n // 2, folder / "saved.json"
    clear = [x for x in X if abs(x - half + 0.5) > 2]
    examples = [(x, 1 if x > half else -1) for x in clear]
    root, bits, signs = isqrt(n), n.bit_length() - 1, np.where(np.arange(n) < half, -1, 1)

    def coins(width: int) -> np.ndarray:
        return np.random.default_rng(0).choice([-1, 1], (n, width))

    def flips() -> np.ndarray:
        return np.random.default_rng(0).random((n, n)) < 0.2

    make: dict[str, Callable[[], Any]] = {
        "n": lambda: n,
        "X": lambda: X,
        "names": lambda: [f"p{x}" for x in X],
        "points": lambda: clear,
        "few": lambda: [0, 1],
        "labels": lambda: labels,
        "weights": lambda: weights,
        "coordinates": lambda: coordinates,
        "examples": lambda: examples,
        "example": lambda: examples[0],
        "first": lambda: ends[0][0],
        "masses": lambda: [f"1/{n}"] * n,
        "joint": lambda: dict.fromkeys(examples, f"1/{len(examples)}"),
        "targets": lambda: dict(enumerate(ends)),
        "G": lambda: nx.DiGraph(new("targets")),
        "B": lambda: new("W").to_bipartite(),
        "matrix": lambda: new("W").to_matrix(),
        "cloud": lambda: fr.point_cloud(coordinates),
        "small": lambda: f"1/{n}",
        "root": lambda: root,
        "bits": lambda: bits,
        "third": lambda: bits // 3,
        "tiny": lambda: fr.line(bits),
        "side": lambda: fr.line(isqrt(n) * 4),
        "plane": lambda: fr.grid(isqrt(root) + 1, isqrt(root) + 1),
        "corners": lambda: fr.cube(bits // 2 + 1),
        "short": lambda: fr.thresholds(fr.line(round(n ** (1 / 3)) * 3)),
        "tall": lambda: fr.HypothesisClass(fr.line(20), coins(20)),
        "blur": lambda: fr.ball(fr.line(20), 1),
        "F": lambda: fr.HypothesisClass(X, coins(n)),
        "weak": lambda: fr.HypothesisClass(X, np.where(flips(), -signs, signs)),
        "alone": lambda: fr.identity(X),
        "wide": lambda: fr.ball(X, root),
        "steps": lambda: fr.thresholds(fr.line(3)),
        "still": lambda: fr.identity(fr.line(3)),
        "fitting": lambda: fr.erm(new("steps")),
        "U": lambda: fr.ball(X, 1),
        "W": lambda: fr.Perturbation(new("targets"), space=X),
        "nested": lambda: [fr.ball(X, 1), fr.ball(X, 1), fr.identity(X)],
        "R": lambda: fr.Region(X, clear),
        "regions": lambda: new("h").regions(),
        "c": lambda: fr.Classifier(X, signs),
        "h": lambda: fr.Classifier(X, labels),
        "hs": lambda: [new("h"), new("c"), new("c")],
        "H": lambda: fr.thresholds(X),
        "D": lambda: fr.Distribution.from_weights(X, weights).given(new("R")),
        "P": lambda: new("D").labeled(new("c")),
        "noisy": lambda: new("D").labeled(new("h")),
        "family": lambda: [new("P"), new("noisy")],
        "dots": lambda: fr.Sample(new("cloud"), enumerate(labels)),
        "S": lambda: fr.Sample(X, examples),
        "flawed": lambda: new("S").flip(0),
        "inflated": lambda: fr.inflate(new("U"), new("S")),
        "learner": lambda: fr.scripted(new("hs")),
        "perfect": lambda: fr.scripted([new("c")]),
        "wise": lambda: fr.erm(new("H")),
        "online": lambda: fr.Halving(new("H")),
        "mistakes": lambda: fr.mistake_oracle(new("U")),
        "tree": lambda: DecisionTreeClassifier(max_depth=2),
        "identical": lambda: lambda h: h,
        "die": lambda: lambda rng: rng.choice(range(n)),
        "stay": lambda: lambda rng, state, t: (state, None),
        "rolls": lambda: fr.law(new("die")),
        "guess": lambda: guess,
        "size": lambda: size,
        "latex": lambda: {0: "$x$"},
        "chase": lambda: fr.constructions.chase_mistakes,
        "ask": lambda: fr.constructions.ask_for_each_point,
        "players": lambda: {"chase": new("chase")},
        "depths": lambda: range(1, bits // 3 + 1),
        "path": lambda: saved.with_name("new.json"),
        "saved": lambda: fr.save(saved, U=new("W"), h=new("h"), P=new("P")) or saved,
    }

    def new(name: str) -> Any:
        return make[name]()

    return make


def prepared(call: str, make: dict[str, Callable[[], Any]]) -> Callable[[], Any]:
    """The call, with its inputs made and the library's names loaded."""
    code = compile(call, call, "eval")
    values = {name: getattr(fr, name) for name in code.co_names if name in fr.__all__}
    values |= {name: make[name]() for name in code.co_names if name in make}
    return lambda: eval(code, values)
