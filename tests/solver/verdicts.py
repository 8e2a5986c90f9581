"""The prover's word on a claim, and Python's, each with no help from the other."""

import inspect
import linecache
import random
import sys
from fractions import Fraction
from functools import cache
from itertools import count

import finite_robust as fr
from finite_robust.checking.assertions import AtMost
from finite_robust.checking.claims import as_claim
from finite_robust.checking.domains import ListedValues
from finite_robust.checking.solver.back.prover import NoProof, prove
from finite_robust.checking.solver.back.session import NoAnswer, Session
from finite_robust.checking.solver.front.reading import Unreadable, cases, read
from finite_robust.checking.solver.logic.terms import TooLarge
from finite_robust.core.labels import CLAIM_LABELS
from finite_robust.exact import Mass
from tests.solver.worlds import World

KEEP_SOURCE = [True, False] if sys.version_info < (3, 13) else [True]
"""Later Pythons keep the source even at the prompt, and the solver reads nothing else there."""
_files = count()
_REALS = [Mass(a, b) for a, b in [(0, 1), (1, 1), (1, 2), (1, 3), (1, 10), (2, 1), (-1, 2), (3, 4)]]


def defined(source, scope, *, keep_source=True):
    """The names that the source defines. Without `keep_source`, it is as at a bare prompt."""
    file, scope = f"<claims {next(_files)}>", dict(scope)
    if keep_source:
        linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
    exec(compile(source, file, "exec", dont_inherit=True), scope)
    return scope


@cache
def redefined(module, keep_source):
    return defined(
        inspect.getsource(module), {"__name__": module.__name__}, keep_source=keep_source
    )


def readings(f, *, any_length=True):
    """None at all, if the claim is outside the whitelist."""
    claim = as_claim(f, {})
    try:
        return [read(claim, case) for case in cases(claim.domains(None), any_length=any_length)]
    except Unreadable:
        return []


def is_proved_alone(f, work=1):
    """With no search on small spaces, and no run on concrete objects, to hide a false proof."""
    found = readings(f)
    with Session() as session:
        try:
            # A claim that fails mostly fails in its last obligation.
            for obligation in [each for reading in found for each in reading.obligations][::-1]:
                session.allow(work)
                prove(session, obligation)
        except (NoProof, NoAnswer, TooLarge):
            return False
    return bool(found)


def _drawn(kind, labels, X, rng):
    def some(density):
        return [x for x in X if rng.random() < density]

    def classifier(answers=labels):
        return fr.Classifier(X, rng.choices(answers, k=len(X)))

    def examples():
        return [(rng.choice(list(X)), rng.choice(labels)) for _ in range(rng.randint(1, 6))]

    def perturbation():
        U = fr.Perturbation({x: some(rng.choice([0.2, 0.5])) for x in X}, space=X)
        return rng.choice([U, U, U | fr.identity(X), U | U.inverse() | fr.identity(X)])

    return {
        fr.Space: lambda: X,
        fr.Point: lambda: rng.choice(list(X)),
        Fraction: lambda: rng.choice(_REALS),
        fr.Region: lambda: fr.Region(X, some(0.5)),
        fr.Perturbation: perturbation,
        fr.Classifier: classifier,
        fr.PartialClassifier: lambda: classifier([*labels, fr.ABSTAIN]),
        fr.HypothesisClass: lambda: fr.HypothesisClass(X, [classifier() for _ in some(0.6) * 2]),
        fr.Sample: lambda: fr.Sample(X, examples()),
        fr.Distribution: lambda: fr.Sample(X, examples()).marginal(),
        fr.LabeledDistribution: lambda: fr.LabeledDistribution(
            X, dict(fr.Sample(X, examples()).items())
        ),
    }[kind]()


def instances(f, how_many, most_points=4):
    """Seeded pairs of a space and the claim's arguments by name."""
    rng, domains = random.Random(0), as_claim(f, {}).domains(None)

    def value(domain, X):
        if isinstance(domain, ListedValues):
            return rng.choice(domain.items)
        if domain.sequence is None:
            return _drawn(domain.of, domain.labels, X, rng)
        length = rng.choice(domain.lengths)
        return domain.sequence(_drawn(domain.of, domain.labels, X, rng) for _ in range(length))

    for _ in range(how_many):
        X = fr.line(rng.randint(1, most_points))
        yield X, {name: value(domain, X) for name, domain in domains.items()}


def run(f, arguments):
    """What Python does: "true", "false", "unmet" or "raises"."""
    claim = as_claim(f, {})
    token = CLAIM_LABELS.set(claim.labels)
    try:
        result = claim.function(*(list(a) if type(a) is list else a for a in arguments.values()))
    except fr.UnmetPremiseError:
        return "unmet"
    except Exception:
        return "raises"
    finally:
        CLAIM_LABELS.reset(token)
    return "raises" if type(result) not in (bool, AtMost) else "true" if result else "false"


def failure(f, how_many=300):
    """Arguments on which the claim is false or raises, or None."""
    tried = (arguments for _, arguments in instances(f, how_many))
    return next((each for each in tried if run(f, each) in ("false", "raises")), None)


def false_facts(f, proof):
    """All but the premises and the denial must hold, whether or not the premises do."""
    facts = {fact for argument in proof.arguments for fact in argument.facts}
    general = [fact for fact in facts if fact.reason not in ("premise", "denial")]
    worlds = [World(X, arguments) for X, arguments in instances(f, 8, 3)]
    return {fact.reason for fact in general for w in worlds if not w.value(fact.formula)}
