"""Random claims, from a grammar.

Each line of a grammar is one way to write a value of that sort. «truth» stands for a value of the
sort "truth", and «truth x y» for one that may also use the variables x and y.
"""

import functools
import itertools
import os
import random
import re
from fractions import Fraction
from textwrap import indent

import finite_robust as fr
from tests.solver.verdicts import defined

ARGUMENTS = {
    **{"X": "fr.Space", "U": "fr.Perturbation", "W": "fr.Perturbation", "R": "fr.Region"},
    **{"Q": "fr.Region", "h": "fr.Classifier", "c": "fr.Classifier", "D": "fr.Distribution"},
    **{"P": "fr.LabeledDistribution", "S": "fr.Sample", "f": "fr.PartialClassifier"},
    **{"H": "fr.HypothesisClass", "a": "fr.Point", "eps": "Fraction", "Rs": "list[fr.Region]"},
    **{"hs": "list[fr.Classifier]", "E": "fr.Distribution"},
}
_ELEMENT_NAMES = {"x", "z", "y", "p", "g", "A"}
_VARIABLES = {*_ELEMENT_NAMES, "n", "t", "T", "L", "in_a_loop"}


def _grammar(text):
    """A sort, and then its forms, one to a line or with ¦ between them."""
    sorts = (block.strip().split("\n", 1) for block in text.split("\n\n"))
    return {
        sort: [form.strip().replace("⏎", "\n") for form in re.split("[¦\n]", forms)]
        for sort, forms in sorts
    }


ALGEBRA = _grammar("""
relation
    U ¦ W ¦ fr.identity(X) ¦ «relation».inverse() ¦ «relation».overlap()
    («relation» @ «relation») ¦ («relation» | «relation») ¦ («relation» & «relation»)

classifier
    h ¦ c ¦ fr.selective(«classifier», «relation») ¦ fr.Classifier.from_regions({1: «region»})
    fr.cascade([«classifier», «classifier»], «relation»)
    fr.majority([«classifier», «classifier», «classifier»])
    fr.expand_label(«classifier», «relation», 1)
    fr.roboost(fr.scripted([h, «classifier»]), «relation», «data», rounds=2).predictor

region
    R ¦ Q ¦ X.nothing() ¦ X.everything() ¦ D.support ¦ «relation».box(set()) ¦ «relation».image(X)
    (~«region») ¦ («region» & «region») ¦ («region» | «region») ¦ («region» - «region»)
    («region» ^ «region») ¦ («region» if «truth» else «region»)
    «relation».box(«region») ¦ «relation».diamond(«region») ¦ «relation».image(«region»)
    «classifier».region(1) ¦ «classifier».region(fr.ABSTAIN)
    fr.robust_region(«classifier», «relation») ¦ fr.disagreement(«classifier», «classifier»)

data
    P ¦ D.labeled(h) ¦ D.labeled(c)

number
    Fraction(1, 2) ¦ Fraction(1, 3) ¦ Fraction(1) ¦ D.mass(«region») ¦ «data».mass(«region»)
    given(D, «region»).mass(«region»)
    fr.risk(«classifier», «data») ¦ fr.robust_risk(«classifier», «relation», «data»)
    («number» + «number») ¦ (1 - «number» / 2) ¦ abs(«number» - «number») ¦ max(«number», «number»)

truth
    «relation».is_reflexive() ¦ «relation».is_symmetric()
    («relation» <= «relation») ¦ («classifier» == «classifier»)
    bool(«region») ¦ («region» <= «region») ¦ («region» < «region») ¦ («region» == «region»)
    («number» <= «number») ¦ («number» == «number») ¦ bool(fr.at_most(«number», «number»))
    (not «truth») ¦ («truth» or «truth») ¦ («truth» and «truth»)

body
    return «truth» ¦ fr.assume(«truth»)⏎return «truth» ¦ if «truth»: return True⏎return «truth»
    fr.assume(«truth»)⏎if «truth»: return True⏎return «truth»
""")

_ELEMENTS = _grammar("""
point
    x ¦ z ¦ a ¦ next(iter(«points»)) ¦ next((z for z in «points» if «truth z»), «point»)
    max(«points», key=lambda z: «number z») ¦ («point» if «truth» else «point»)

points
    X ¦ R ¦ D ¦ L ¦ «region» ¦ «relation»(«point») ¦ [«point», «point»] ¦ [«point», *«points»]
    [z for z in «points» if «truth z»] ¦ «set» ¦ (x for x, y in «data» if «truth x y»)
    [z for x in «points» for z in «points x»] ¦ filter(lambda x: «truth x», «points»)
    itertools.chain(«points», «points») ¦ list(«points»)[1:] ¦ {x: «number x» for x in «points»}

set
    set(«points») ¦ {x for x in «points» if «truth x»} ¦ {«point»} ¦ («set» | «set»)
    («set» - «set») ¦ («set» ^ «set») ¦ «set».intersection(«points»)
    set().union(*(«region x» for x in «points»))

label
    y ¦ 1 ¦ h(«point») ¦ «classifier»(«point») ¦ (1 if «truth» else «label») ¦ -«label»
    min((«label z» for z in «points»), default=1)

count
    1 ¦ 2 ¦ len(S) ¦ len(H) ¦ len(hs) ¦ len(«region») ¦ len(«set») ¦ len(list(«points»))
    sum(«truth x» for x in «points») ¦ sum(«count x y» for x, y in «data») ¦ int(«truth»)
    len({«label z» for z in «points»}) ¦ S.count((«point», 1)) ¦ («count» - «count»)
    sum(«truth g» for g in «classifiers») ¦ len({(x, «label x y») for x, y in «data»})
    sum(«truth x z» for x, z in itertools.product(«points», «points»))
    sum(«truth x z» for x, z in itertools.combinations(«points», 2))
    sum(«truth x z» for x, z in itertools.permutations(«points», 2))
    sum(«truth g A» for g, A in zip(hs, Rs)) ¦ sum(«truth x z» for x, z in zip(R, «points»))
    sum(«truth x p» for x, p in zip(X, [«number z» for z in X]))

classifiers
    H ¦ hs ¦ fr.all_classifiers(X) ¦ [g for g in «classifiers» if «truth g»] ¦ hs[1:]
    («classifier», «classifier»)

regions
    Rs ¦ fr.all_regions(X) ¦ [«region x» for x in «points»] ¦ («region», «region»)

relation
    fr.Perturbation(lambda x: list(«points x»), space=X) ¦ («relation» - «relation»)

classifier
    f ¦ g ¦ g ¦ fr.Classifier(X, lambda x: «label x») ¦ H[0] ¦ hs[0] ¦ fr.erm(H)(«data»)
    fr.Classifier(X, lambda x: fr.ABSTAIN if «truth x» else «label x»)
    fr.robust_erm(H, «relation»)(«data») ¦ min(«classifiers», key=lambda g: «number g»)
    «classifier».with_label(«point», 1)

region
    A ¦ A ¦ T ¦ «relation»(«point») ¦ fr.Region(X, «set») ¦ «region».with_point(«point»)
    «data».support ¦ «region».intersection(*«regions») ¦ («region» | «set»)
    functools.reduce(lambda A, T: A | T, «regions», «region»)

distribution
    D ¦ E ¦ «data».marginal() ¦ fr.uniform(X) ¦ fr.uniform(X, «region») ¦ D.given(«region»)
    fr.Distribution.from_weights(X, {x: «number x» for x in «points»})

data
    S ¦ «data».given(«region») ¦ «distribution».labeled(«classifier»)

number
    eps ¦ p ¦ n ¦ 0 ¦ 0.5 ¦ «count» ¦ «count» ¦ «distribution»(«point») ¦ «data»(«point», «label»)
    «distribution».mass(«set») ¦ («number» * «number») ¦ («number» / «number») ¦ «number» ** 2
    Fraction(«count», «count») ¦ eps ** «count» ¦ («number» if «truth» else «number»)
    sum(«number x» for x in «points») ¦ sum(p * «number x y» for (x, y), p in «data».items())
    sum(p for x, p in «distribution».items() if «truth x p») ¦ («number» or «number»)
    sum(«number x p» for x, p in {z: «number z» for z in «points»}.items())
    max((«number x» for x in «points»), default=«number») ¦ min(«number x y» for x, y in «data»)
    min(«number g» for g in «classifiers») ¦ max(«number A» for A in «regions»)
    dict(«data».items()).get((«point», 1), 0) ¦ sorted([«number», «number»])[0]

truth
    t ¦ («point» in «points») ¦ («point» in «region») ¦ («point» == «point») ¦ («label» == «label»)
    (x in R) ¦ (z in U(x)) ¦ (h(x) == y) ¦ (h(z) != h(x)) ¦ (g(x) == 1) ¦ (z in A)
    (y == 1) ¦ (x == a) ¦ (h(x) == 1) ¦ (x in Q) ¦ (z in R) ¦ (D(x) > 0) ¦ (p > 0.25) ¦ (x != z)
    (A <= R) ¦ (g == h) ¦ (x in D) ¦ (P(x, 1) > 0) ¦ ((z, 1) in S) ¦ (len(A) == 1) ¦ (c(z) == 1)
    («classifier»(«point») is fr.ABSTAIN) ¦ («classifier» in H) ¦ ((«point», «label») in «data»)
    all(«truth x» for x in «points») ¦ any(«truth z» for z in «points»)
    all(«truth x y» for x, y in «data») ¦ any(«truth g» for g in «classifiers»)
    all(«truth A» for A in «regions») ¦ («set» <= «set») ¦ («set» == «region»)
    «set».isdisjoint(«points») ¦ («number» < «number» <= «number») ¦ («count» > «count»)
    ((p := «number») > 0 and «truth p») ¦ («truth» ^ «truth») ¦ («data» == «data»)
""")
_STATEMENTS = _grammar("""
action
    n += «number» ¦ n += 1 ¦ n -= «count» ¦ n = max(n, «number») ¦ n = «number» ¦ n = 0
    t = True ¦ t = False ¦ t = t and «truth» ¦ t = t or «truth» ¦ t ^= «truth» ¦ t = «truth»
    T |= «region» ¦ T &= «region» ¦ T = T - «region» ¦ T = «region»
    L.append(«point») ¦ L += «points» ¦ fr.assume(«truth») ¦ return «truth» ¦ return False
    break  # in_a_loop ¦ break  # in_a_loop ¦ continue  # in_a_loop

block
    «action» ¦ «action» ¦ «action» ¦ «action»⏎«action» ¦ «block»⏎«block» ¦ «loop»
    if «truth»:⏎    «block» ¦ if «truth»:⏎    «block» ¦ if «truth»:⏎    «block»⏎else:⏎    «block»
    if «truth»:⏎    «action»⏎    break  # in_a_loop

loop
    for x in «points»:⏎    «block x in_a_loop» ¦ for z in «region»:⏎    «block z in_a_loop»
    for x, y in «data»:⏎    «block x y in_a_loop» ¦ for g in «classifiers»:⏎    «block g in_a_loop»
    for (x, y), p in «data».items():⏎    «block x y p in_a_loop»
    for y in {«label x» for x in «points»}:⏎    «block y in_a_loop»
    for A in «regions»:⏎    «block A in_a_loop» ¦ for g, A in zip(hs, Rs):⏎    «block g A in_a_loop»
    for x in (z for z in «points» if «truth z»):⏎    «block x in_a_loop»
    for x, p in zip(X, («number z» for z in X)):⏎    «block x p in_a_loop»
    for x, z in itertools.product(«points», «points»):⏎    «block x z in_a_loop»
    for x in «points»:⏎    «block x in_a_loop»⏎else:⏎    «action»

result
    t ¦ n > 0 ¦ n <= 1 ¦ n <= «number» ¦ T <= «region» ¦ len(L) == «count» ¦ «truth»
    t ^ (n > 0) ^ bool(T) ^ bool(L) ¦ t ^ (n > 1) ^ (len(T) > 1) ^ (len(L) > 1)

body
    n, t, T = 0, «flag», «region»⏎L = []⏎«loop n t T L»⏎return «result n t T L»
    n, t, T = 0, «flag», «region»⏎L = []⏎«block n t T L»⏎«loop n t T L»⏎return «result n t T L»

flag
    True ¦ False
""")
_INDUCTIONS = _grammar("""
step
    n += 1 ¦ n += «number» ¦ n = max(n, «number») ¦ n = n * Fraction(1, 2) ¦ t = t and «truth»
    t = t or «truth» ¦ T |= «region» ¦ T &= «region» ¦ T = «region» ¦ fr.assume(«truth»)
    if «truth»:⏎    «step» ¦ «step»⏎«step» ¦ if «truth»:⏎    continue⏎«step» ¦ «induction»

invariant
    n >= 0 ¦ n <= 1 ¦ t ¦ not t ¦ T <= R ¦ R <= T ¦ t or n > 0 ¦ n >= D.mass(T - R) ¦ «truth»

induction
    for A in Rs:⏎    fr.invariant(§)⏎    «step A» ¦ for g in hs:⏎    fr.invariant(§)⏎    «step g»
    for g in H:⏎    fr.invariant(§)⏎    «step g»
    for x in «points»:⏎    fr.invariant(§)⏎    «step x»

body
    n, t, T = Fraction(0), «flag», R⏎«induction n t T»⏎return «end n t T»  # §=«invariant n t T»

end
    § ¦ § ¦ «invariant»
""")
ROUNDS = _grammar("""
elements
    [(x, 1) for x in R] ¦ [(x, h(x)) for x in Q] ¦ P ¦ S ¦ [(a, 1)] ¦ [(a, -1), (a, 1)]
    {(a, h(x)) for x in R} ¦ [(a, y) for y in {h(x) for x in Q}] ¦ [*«elements», *«elements»]
    ((x, y) for x, y in «elements» if «test x y») ¦ («elements» if R else «elements»)
    itertools.chain(«elements», «elements») ¦ [(x, y) for x in X for y in (-1, 1)]

test
    y == 1 ¦ y == -1 ¦ x in R ¦ x in Q ¦ x == a ¦ R ¦ Q ¦ t ¦ not t ¦ not L ¦ (y == 1 or «test»)

action
    t = True ¦ t = True ¦ t = False ¦ t = x ¦ t = y ¦ t = t and x in R ¦ t = t or y == 1 ¦ t += 1
    t = max(t, y) ¦ L.append(y) ¦ L += [x] ¦ fr.assume(«test») ¦ return «result» ¦ return 7
    break  # in_a_loop ¦ break  # in_a_loop ¦ continue  # in_a_loop

block
    «action» ¦ «action»⏎«action» ¦ «block»⏎«block» ¦ if «test»:⏎    «block» ¦ «loop»
    if «test»:⏎    «block»⏎else:⏎    «block» ¦ if «test»:⏎    «action»⏎    break  # in_a_loop

loop
    for x, y in «elements»:⏎    «block x y in_a_loop»
    for x, y in «elements»:⏎    «block x y in_a_loop»⏎else:⏎    «action»

result
    t ¦ t ¦ L ¦ (t, L) ¦ x ¦ y ¦ t if Q else 0 ¦ t if R else 0
    t if any(y == 1 for _, y in P) else 0

body
    t = False⏎L = []⏎«loop t L»⏎return «result t L»
""")
"""Loops with plain conditions, so that the order of their rounds decides what they return."""
EXPRESSIONS = {
    sort: ALGEBRA.get(sort, []) + _ELEMENTS.get(sort, []) for sort in ALGEBRA | _ELEMENTS
}
LOOPS = EXPRESSIONS | _STATEMENTS
INDUCTIONS = LOOPS | _INDUCTIONS
_HOLE = re.compile("«(.*?)»")


def seeds(quick):
    """`FINITE_ROBUST_CLAIMS=50 pytest tests/solver` tries 50 times as many claims."""
    return range(quick * int(os.environ.get("FINITE_ROBUST_CLAIMS", 1)))


def given(D, R):
    fr.assume(D.mass(R) > 0, "some mass")
    return D.given(R)


@functools.cache
def _needs(form):
    """The arguments and variables that the form uses and does not bind."""
    words = set(re.findall(r"\w+", _HOLE.sub("", form)))
    bound = {name for hole in _HOLE.findall(form) for name in hole.split()[1:]}
    bound |= {
        name
        for names in re.findall("(?:for|lambda) (.*?)(?: in |:)", form)
        for name in re.findall(r"\w+", names)
    }
    return words & {*ARGUMENTS, *_VARIABLES} - bound


def _weight(form, depth):
    """With equal weights, few loops would look at their elements."""
    needs, holes = _needs(form), form.count("«")
    weight = 4 if needs & _ELEMENT_NAMES else 2 if needs & {*ARGUMENTS} - {"X"} else 1
    if not holes:
        return weight / 8 if "X" in needs or form[0] in "F012" else weight
    return weight if depth > 0 else weight / 5**holes


def _written(rng, grammar, sort, depth, names):
    """None, if the sort has no value so simple that can be made from these names."""
    forms = [form for form in grammar[sort] if _needs(form) <= names]
    forms.sort(key=lambda form: rng.expovariate(_weight(form, depth)))
    for form in forms if depth > -4 else ():
        while form and (hole := _HOLE.search(form)):
            inner, *bound = hole[1].split()
            is_statement = inner in ("block", "loop", "action", "step", "induction")
            deeper = depth - (rng.random() < 0.6 if is_statement else rng.choice([1, 1, 2]))
            text = _written(rng, grammar, inner, deeper, names | {*bound})
            margin = re.match(" *", form[: hole.start()].rpartition("\n")[2])[0]
            form = (
                text and form[: hole.start()] + indent(text, margin).lstrip() + form[hole.end() :]
            )
        if form:
            return form
    return None


def random_rounds(seed):
    """A row for `snippets`."""
    body = _written(random.Random(seed), ROUNDS, "body", 2 + seed % 2, {*"XRQhPSa"})
    return body.replace("  # in_a_loop", "").replace("\n", "\n  ")


def random_claim(grammar, seed, *, depth=3, arguments=6, keep_source=True):
    """The claim, with its text as `source`, on at most so many arguments beside the space."""
    rng, body = random.Random(seed), None
    pool = [name for name in ARGUMENTS if grammar is not ALGEBRA or name in "UWRQhcDP"]
    while body is None or not 40 < len(body) < 900:
        names = {"X", *rng.sample(pool, arguments)}
        body = _written(
            rng, grammar, "body", depth, names | ({"R"} if grammar is INDUCTIONS else set())
        )
    body, _, invariant = body.partition("  # §=")
    body = body.replace("§", invariant).replace("  # in_a_loop", "")
    used = [name for name in ARGUMENTS if name == "X" or re.search(rf"\b{name}\b", body)]
    source = (
        f"def claim({', '.join(f'{n}: {ARGUMENTS[n]}' for n in used)}):\n{indent(body, '    ')}\n"
    )
    scope = {"fr": fr, "Fraction": Fraction, "given": given}
    scope |= {"itertools": itertools, "functools": functools}
    try:
        function = defined(source, scope, keep_source=keep_source)["claim"]
    except SyntaxError:  # a walrus where Python allows none
        return random_claim(
            grammar, f"{seed}'", depth=depth, arguments=arguments, keep_source=keep_source
        )
    claim = fr.claim(function, labels=rng.choice([2, 2, 2, 3]))
    claim.source = source
    return claim
