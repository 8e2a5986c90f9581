"""The explicit bounds of MHS20, and the classic ones that it leans on."""

import math
from fractions import Fraction
from functools import lru_cache

from finite_robust.bounds.counting import least, power, require_short, some_streak
from finite_robust.bounds.reals import Exact, ceil_log, exp, ln
from finite_robust.errors import InvalidInputError
from finite_robust.exact import Mass, Number, rate, whole

_STEPS_PER_BIT = 1024


def sauer(*, vc: int, points: int) -> int:
    """Φ_d(n) = Σ_{i≤d} C(n, i), the most patterns on n points of a class of VC dimension d.

    >>> fr.bounds.sauer(vc=2, points=7)
    29
    """
    d, n = whole(vc, "vc", least=-1), whole(points, "points")
    if d >= n:
        require_short(n)
        return 1 << n
    require_short(d * min(n, d * n.bit_length()) // _STEPS_PER_BIT)  # d steps of this length
    total, term = 0, 1
    for i in range(d + 1):
        total, term = total + term, term * (n - i) // (i + 1)
    return total


def assouad(vc: int) -> int:
    """2^(vc+1) − 1, the largest dual VC dimension that a class of this VC dimension can have.

    >>> [fr.bounds.assouad(vc) for vc in range(3)]
    [1, 3, 7]
    """
    exponent = whole(vc, "vc", least=-1) + 1
    require_short(exponent)
    return (1 << exponent) - 1


def _dimension(value: int, name: str, least: int) -> int:
    """A d for a search that will need `sauer` on more than d points: refuse it now, not then."""
    d = whole(value, name, least)
    require_short(d * d // _STEPS_PER_BIT)
    return d


def majority_dual_vc(*, dual_vc: int, k: int) -> int:
    """max{n : 2^n ≤ Φ_d*(nk)}, a bound on the dual VC dimension of co^k(H) (MHS20, Lemma 3.2).

    >>> [fr.bounds.majority_dual_vc(dual_vc=2, k=k) for k in (1, 3, 5, 9)]
    [2, 8, 10, 12]
    """
    d, voters = _dimension(dual_vc, "dual_vc", -1), whole(k, "k", least=1)
    # Φ_d(n) is log-concave in n, so once 2^n has passed it, it stays ahead.
    return least(lambda n: sauer(vc=d, points=n * voters).bit_length() <= n) - 1


def majority_vc(*, vc: int, k: int) -> int:
    """max{n : 2^n ≤ Φ_d(n)^k}, a bound on the VC dimension of co^k(H), by Lemma 3.2's count.

    >>> fr.bounds.majority_vc(vc=1, k=3)
    10
    """
    d, voters = _dimension(vc, "vc", -1), whole(k, "k", least=1)
    return -1 if d < 0 else least(lambda n: voters * ln(sauer(vc=d, points=n)) < n * ln(2)) - 1


def alpha_boost_rounds(m: int, *, multiplier: Number = "5/8") -> int:
    """The rounds after which each of m examples has 5/9 of the votes (MHS20, Lemma 3.3).

    Each round must have error at most 1/3. With `multiplier="paper"`, for `alpha_boost_step`, it is
    ⌈112 ln m⌉. For a fixed multiplier it is ⌈C ln m⌉, with the least whole C that the certificate
    of `alpha_boost_votes` allows: 38 for 5/8. It is at least 1, where the paper has 0 at m = 1.

    >>> fr.bounds.alpha_boost_rounds(8), fr.bounds.alpha_boost_rounds(8, multiplier="paper")
    (80, 233)
    """
    printed = isinstance(multiplier, str) and multiplier == "paper"
    constant = 112 if printed else _rounds_per_log(rate(multiplier, "the multiplier"))
    return max(1, ceil_log(whole(m, "m", least=1), constant))


@lru_cache(maxsize=64)
def _rounds_per_log(b: Fraction) -> int:
    gain = Fraction(5, 9) * ln(b) - ln((1 + 2 * b) / 3)
    if gain <= 0:
        raise InvalidInputError(
            f"with the multiplier {b}, no number of rounds is sure to give 5/9 of the votes: "
            "use one from 2/5 up, such as 5/8"
        )
    return math.ceil(1 / gain)


def alpha_boost_step(m: int) -> Exact:
    """α = ½ ln(1 + √(2 ln m / T)) with T = ⌈112 ln m⌉, as in Lemma 3.3 of MHS20.

    An example that a round gets right has its weight multiplied by e^(−2α).

    >>> f"{fr.bounds.alpha_boost_step(8):.6f}"
    '0.062700'
    """
    square = 2 * ln(whole(m, "m", least=1)) / alpha_boost_rounds(m, multiplier="paper")
    return ln(1 + exp(ln(square) / 2)) / 2 if square else square


def alpha_boost_votes(m: int, *, rounds: int, multiplier: Number = "5/8") -> int:
    """The fewest right votes that any of m examples can have after T rounds of error at most 1/3.

    For the multiplier b, it is the least number of hits with b^hits ≤ m((1+2b)/3)^T. This is the
    certificate behind Lemma 3.3 of MHS20.

    >>> fr.bounds.alpha_boost_votes(8, rounds=80)
    45
    """
    b = rate(multiplier, "the multiplier")
    total = ln(whole(m, "m", least=1)) + whole(rounds, "rounds") * ln((1 + 2 * b) / 3)
    return max(0, math.ceil(total / ln(b)))


def alpha_boost_failure(*, rounds: int, tries: int) -> Fraction:
    """T/3^r, a bound on the probability that some round fails r tries, if a try fails at most 1/3.

    >>> print(fr.bounds.alpha_boost_failure(rounds=80, tries=5))
    80/243
    """
    return whole(rounds, "rounds") * power(Fraction(1, 3), whole(tries, "tries", least=1))


def alpha_boost_tries(*, rounds: int, delta: Number) -> int:
    """⌈log₃(T/δ)⌉, the fewest tries a round with `alpha_boost_failure` at most δ.

    >>> fr.bounds.alpha_boost_tries(rounds=81, delta="1/3")
    5
    """
    return math.ceil(ln(whole(rounds, "rounds", least=1) / rate(delta, "delta")) / ln(3))


def sparsification_size(*, patterns: int, epsilon: Number, delta: Number) -> int:
    """⌈ln(2P/δ)/(2ε²)⌉ draws keep each share of a two-label vote within ε, with probability 1−δ.

    P is `patterns`, the number of distinct columns of the voters (MHS20, Lemma 3.4). More draws do
    as well, so `| 1` makes it odd.

    >>> fr.bounds.sparsification_size(patterns=8, epsilon="1/18", delta="1/3")
    628
    """
    events = 2 * whole(patterns, "patterns", least=1)
    return ceil_log(events / rate(delta, "delta"), 1 / (2 * rate(epsilon, "epsilon") ** 2))


def sparsification_size_by_dimension(*, dual_vc: int, epsilon: Number, delta: Number) -> int:
    """The least N with 4·Φ_d*(2N)·e^(−Nε²/8) ≤ δ: Lemma 3.4 of MHS20, however many the voters are.

    Such an N is above 2/ε², as the uniform convergence bound needs.

    >>> fr.bounds.sparsification_size_by_dimension(dual_vc=1, epsilon="1/18", delta="1/3")
    35387
    """
    d, failure = _dimension(dual_vc, "dual_vc", 0), rate(delta, "delta")
    decay = rate(epsilon, "epsilon") ** 2 / 8
    # The left side is log-concave and starts above δ, so it crosses δ once.
    return least(lambda N: ln(4 * sauer(vc=d, points=2 * N) / failure) <= N * decay)


def compression_risk(*, k: int, m: int, delta: Number) -> Exact:
    """(k ln m + ln(1/δ))/(m−k), or 1 if m ≤ k: Lemma A.1 of MHS20.

    With probability 1−δ it bounds the robust risk of a compression of size k that has no robust
    loss on m examples. k and the reconstruction must be fixed in advance.

    >>> fr.bounds.compression_risk(k=2, m=101, delta="1/20")
    2/99·ln(101) + 1/99·ln(20) ≈ 0.123495
    """
    size, count, failure = whole(k, "k"), whole(m, "m"), rate(delta, "delta")
    return (size * ln(count) + ln(1 / failure)) / (count - size) if count > size else Mass(1)


def robustify_risk(*, k: int, m: int, delta: Number) -> Exact:
    """`compression_risk` at δ/((k+1)(k+2)), for a size k that depends on the data.

    This is the explicit form of the risk bound in Theorem 3.1 of MHS20.

    >>> fr.bounds.robustify_risk(k=2, m=101, delta="1/20")
    2/99·ln(101) + 1/99·ln(240) ≈ 0.148595
    """
    size = whole(k, "k")
    return compression_risk(k=size, m=m, delta=rate(delta, "delta") / ((size + 1) * (size + 2)))


def robustify_calls(*, inflated: int, tries: int, multiplier: Number = "5/8") -> int:
    """(rT)², the most learner calls in Theorem 3.1 of MHS20, with r tries a round.

    T is `alpha_boost_rounds` for `inflated`, the size of S_U. An empty S_U needs no round.

    >>> fr.bounds.robustify_calls(inflated=17, tries=1, multiplier="paper")
    101124
    """
    size, r = whole(inflated, "inflated"), whole(tries, "tries", least=1)
    T = alpha_boost_rounds(max(size, 1), multiplier=multiplier)
    return (r * T) ** 2 if size else 0


def reduction_calls(*, u: int, epsilon: Number) -> int:
    """⌈ln u / ln(2/ε)⌉, the learner calls that Theorem 3.5 of MHS20 says a reduction needs.

    u is |U|. This is the printed count; the report's mhs20/theorem-3.5 rows say what is checked.

    >>> fr.bounds.reduction_calls(u=512, epsilon="1/4")
    3
    """
    return math.ceil(ln(whole(u, "u", least=1)) / ln(2 / rate(epsilon, "epsilon")))


def reduction_sample_size(u: int) -> int:
    """⌊u⁹/8⌋, the largest sample for which Theorem 3.5 of MHS20 states `reduction_calls`.

    >>> fr.bounds.reduction_sample_size(4)
    32768
    """
    return whole(u, "u", least=1) ** 9 // 8


def mistake_oracle_calls(u: int) -> int:
    """u − 1, the mistake-oracle calls that Claim 4.2 of MHS20 forces, if no learner is called.

    u is |U|. The claim prints u.

    >>> fr.bounds.mistake_oracle_calls(5)
    4
    """
    return whole(u, "u", least=1) - 1


def streak_length(*, mistake_bound: int, epsilon: Number, delta: Number) -> int:
    """L = ⌈ln(M/δ)/ε⌉, the streak that ends Algorithm 3 of MHS20. It is 0 if M = 0.

    >>> fr.bounds.streak_length(mistake_bound=4, epsilon="1/10", delta="1/1000")
    83
    """
    odds = whole(mistake_bound, "mistake_bound") / rate(delta, "delta")
    return ceil_log(odds or 1, 1 / rate(epsilon, "epsilon"))


def online_sample_size(*, mistake_bound: int, epsilon: Number, delta: Number) -> int:
    """M·L, the examples and mistake-oracle calls that suffice in Theorem 4.4 of MHS20.

    The theorem prints 2(M/ε) ln(M/δ), which is at least as large once ln(M/δ) ≥ ε.

    >>> fr.bounds.online_sample_size(mistake_bound=4, epsilon="1/10", delta="1/1000")
    332
    """
    M = whole(mistake_bound, "mistake_bound")
    return M * streak_length(mistake_bound=M, epsilon=epsilon, delta=delta)


def streak_failure(*, mistake_bound: int, risk: Number, streak: int) -> Fraction:
    """1 − (1 − (1−p)^L)^M: how often one of M predictors of robust risk p survives a streak of L.

    That is how Algorithm 3 of MHS20 fails against the worst online learner.

    >>> print(fr.bounds.streak_failure(mistake_bound=2, risk="1/2", streak=2))
    7/16
    """
    p = rate(risk, "the risk", zero=True, one=True)
    return some_streak(p, whole(streak, "streak"), whole(mistake_bound, "mistake_bound"))


def halving_mistakes(size: int) -> int:
    """⌊log₂|H|⌋, a bound on Halving's mistakes and on the Littlestone and VC dimensions.

    >>> fr.bounds.halving_mistakes(8), fr.bounds.halving_mistakes(29)
    (3, 4)
    """
    return whole(size, "the size of the class").bit_length() - 1
