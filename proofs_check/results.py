"""What the searches of a statement found, and whether that is as expected."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

import finite_robust as fr
from proofs_check.statement import Part, Statement

WEAKEST_FIRST = (
    "refuted",
    "inconclusive",
    "vacuous",
    "numerically empty",
    "sampled",
    "unrefuted",
    "proved",
)
_SURVIVED = ("sampled", "unrefuted", "proved")


@dataclass(frozen=True)
class Variant:
    """The outcome of a changed claim."""

    change: str
    """In words, such as "with 2× fewer rounds"."""
    outcome: str
    is_twin: bool = True
    """A twin must be refuted. Any other variant shows room in a constant, and must survive."""

    @property
    def as_expected(self) -> bool:
        return self.outcome == "refuted" if self.is_twin else self.outcome in _SURVIVED

    def __str__(self) -> str:
        words = {"refuted": "fails", **dict.fromkeys(_SURVIVED, "still holds")}
        return f"{words.get(self.outcome, self.outcome)} {self.change}"


@dataclass(frozen=True)
class Finding:
    """All that was found about one part."""

    verdict: fr.Verdict
    variants: tuple[Variant, ...] = ()
    premises: Mapping[str, str] = field(default_factory=dict)
    """For a proof in a deep run: whether each premise is needed."""
    lean: bool = False
    """Whether Lean accepted the proof."""
    lean_failure: str = ""
    """Why it did not, where it was asked."""

    @property
    def nearest(self) -> fr.AtMost | None:
        """The inequality that came nearest to failing, by the ratio of its sides."""
        return self.verdict.nearest if self.survived else None

    @property
    def survived(self) -> bool:
        return self.verdict.outcome in _SURVIVED

    def outcome(self, part: Part) -> str:
        bound = self.verdict.least_bound
        if part.probability and self.survived and (bound is None or bound >= 1):
            return "numerically empty"
        return self.verdict.outcome


@dataclass(frozen=True)
class Result:
    statement: Statement
    findings: tuple[Finding, ...]
    seconds: float = 0
    failure: str = ""
    """Why there are no findings: a claim raised, or a worker was lost."""

    @property
    def parts(self) -> list[tuple[Part, Finding]]:
        return list(zip(self.statement.parts, self.findings, strict=False))

    @property
    def verdicts(self) -> tuple[fr.Verdict, ...]:
        return tuple(finding.verdict for finding in self.findings)

    @property
    def decisive(self) -> list[tuple[Part, Finding]]:
        """The parts that the outcome rests on: all but the illustrations that survived."""
        parts = [(p, f) for p, f in self.parts if not (p.illustrates and f.outcome(p) in _SURVIVED)]
        return parts or self.parts

    @property
    def outcome(self) -> str:
        """That of the weakest part."""
        outcomes = (finding.outcome(part) for part, finding in self.decisive)
        return min(outcomes, key=WEAKEST_FIRST.index, default="inconclusive")

    @property
    def lean(self) -> bool:
        """Whether it is proved, and Lean accepted every proof."""
        return self.outcome == "proved" and all(finding.lean for _, finding in self.decisive)

    @property
    def surprises(self) -> list[str]:
        """Each way in which it is not as expected."""
        found = (words for part, finding in self.parts for words in self._surprises(part, finding))
        return [self.failure] if self.failure else list(found)

    @property
    def as_expected(self) -> bool:
        return not self.surprises

    def _surprises(self, part: Part, finding: Finding) -> Iterator[str]:
        name, outcome = part.claim.name, finding.outcome(part)
        if self.statement.expect == "refuted":
            if outcome != "refuted":
                yield f"{name} should be refuted, and is {outcome}"
        elif outcome not in _SURVIVED:
            yield f"{name} should hold, and is {outcome}"
        elif part.proved and outcome != "proved":
            yield f"{name} should be proved, and is {outcome}: {finding.verdict.no_proof_because}"
        for variant in finding.variants:
            if not variant.as_expected:
                wanted = "fail" if variant.is_twin else "still hold"
                yield f"{name} should {wanted} {variant.change}, and is {variant.outcome}"
        if finding.lean_failure:
            yield f"Lean did not accept {name}: {finding.lean_failure}"
