"""The phrases that the terminal report and the web page share."""

import re
from collections import Counter
from collections.abc import Sequence

import finite_robust as fr
from proofs_check.results import WEAKEST_FIRST, Finding, Result

MEANINGS = {
    "proved": "true on every finite space, for the number of labels named",
    "unrefuted": "true on every case listed, which is no proof",
    "sampled": "true on the cases tried, which is no proof",
    "refuted": "false on a finite instance",
    "numerically empty": "its bound is 1 or more on every case, and says nothing",
    "vacuous": "no case met its premises",
    "inconclusive": "its search did not finish",
}
LEGEND = (
    "† is our own reading of a statement whose details are in appendices that we do not have.",
    "Tightest: how near each inequality came to failing, as a share of its bound.",
)
_LONGEST_NUMBER = 11
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_PREMISE_WORDS = {"needed": "needs", "redundant": "does not need", "undecided": "may need"}


def name(result: Result) -> str:
    return result.statement.id + (" †" if result.statement.reconstructed else "")


def reach(result: Result) -> str:
    """How far the outcome goes, in a few words."""
    weakest = [(p, f.verdict) for p, f in result.decisive if f.outcome(p) == result.outcome]
    if result.outcome == "proved":
        labels = min(len(part.claim.labels) for part, _ in weakest)
        lists = re.findall(r"lists of up to \d+", " ".join(v.scope for _, v in weakest))[:1]
        return ", ".join(["every space", f"{labels} labels", *lists, *["Lean ✓"] * result.lean])
    if result.outcome == "refuted":
        weight = result.statement.weight
        return f"{weight} erratum" if weight else "a counterexample"
    cases = sum(verdict.met for verdict in result.verdicts)
    return f"{cases:,} case{'s' * (cases != 1)}" if cases else ""


def ratio(found: fr.AtMost) -> str:
    """lhs ÷ rhs. It reads 1 only where the sides are equal."""
    if found.lhs == found.rhs:
        return "1"
    value = float(found.lhs) / float(found.rhs)
    if not 0 < value < 0.01:
        return f"{min(value, 0.99):.2g}"
    digit, exponent = f"{value:.0e}".split("e")
    return f"{digit}·10{str(int(exponent)).translate(_RAISED)}".removeprefix("1·")


def ratios(result: Result) -> str:
    """That of each part with an inequality, once for a claim."""
    nearest: dict[str, list[fr.AtMost]] = {}
    for part, finding in result.parts:
        if finding.nearest is not None:
            nearest.setdefault(part.claim.name, []).append(finding.nearest)
    best = (max(found, key=lambda f: float(f.lhs) / float(f.rhs)) for found in nearest.values())
    return ", ".join(map(ratio, best))


def inequality(found: fr.AtMost | None) -> str:
    """Both sides, exact where that is short, and otherwise rounded and marked with ≈."""
    if found is None:
        return ""
    lhs, rhs = (
        str(side) if len(str(side)) <= _LONGEST_NUMBER else f"≈{float(side):.4g}"
        for side in (found.lhs, found.rhs)
    )
    return f"{lhs} {'≤' if found else '≰'} {rhs}"


def scope(finding: Finding) -> str:
    """What was searched, and which premises a proof needs."""
    phrases = [finding.verdict.scope]
    for status, words in _PREMISE_WORDS.items():
        if names := [name for name, found in finding.premises.items() if found == status]:
            phrases.append(f"{words}: {'; '.join(names)}")
    return ". ".join(phrases + ["Lean accepts the proof"] * finding.lean)


def details(finding: Finding) -> list[str]:
    """The scope of a part, how near it came to its bound, and which changes it survives."""
    lines = [scope(finding)]
    if finding.nearest is not None:
        lines.append(f"tightest: {ratio(finding.nearest)}, at {inequality(finding.nearest)}")
    return lines + ["; ".join(map(str, finding.variants))] * bool(finding.variants)


def errata(results: Sequence[Result]) -> list[Result]:
    """The substantive ones come first."""
    printed = (result for result in results if result.statement.expect == "refuted")
    return sorted(printed, key=lambda result: result.statement.weight != "substantive")


def tally(results: Sequence[Result]) -> list[tuple[int, str, str]]:
    """How many statements had each outcome, and what that means."""
    counts = Counter(result.outcome for result in results)
    meanings = dict(MEANINGS)
    if checked := sum(result.lean for result in results):
        meanings["proved"] = f"true on every finite space; Lean checked {checked} of them"
    weights = Counter(r.statement.weight for r in errata(results) if r.outcome == "refuted")
    if weights and weights.total() == counts["refuted"]:
        meanings["refuted"] = "false as printed: " + ", ".join(
            f"{count} {weight}" for weight, count in weights.items()
        )
    return [(counts[o], o, meanings[o]) for o in reversed(WEAKEST_FIRST) if counts[o]]


def twins(results: Sequence[Result]) -> str:
    found = [v for r in results for finding in r.findings for v in finding.variants if v.is_twin]
    refuted = sum(twin.as_expected for twin in found)
    return f"The searches refuted {refuted} of {len(found)} twins that are broken on purpose."
