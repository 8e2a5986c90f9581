"""The results as text."""

from collections.abc import Sequence
from fractions import Fraction
from statistics import mean, stdev

from tabulate import tabulate

from proofs_check.experiments.study import Study

_HEADERS = ["C", "one SVM", "some stage", "cascade", "forced", "best", "paper"]
_KEY = """\
one SVM     the first stage alone is right on the whole ball
some stage  some stage alone is; choosing it takes the label, so this is no classifier's accuracy
cascade     the cascade is right on the whole ball, with ⊥ as an error
forced      the same, with the last stage forced to answer
best        the most that any classifier attains on the test set
paper       one SVM → two rounds in Section 6, whose C and way of counting we do not know"""


def as_text(study: Study) -> str:
    plan = study.plan
    title = (
        f"Robust accuracy in percent, as mean ± standard deviation over seeds.\n"
        f"Seeds: {plan.seeds}. Rounds: at most {plan.rounds}. "
        f"Examples: {plan.size - plan.size // 5:,} to train, {plan.size // 5:,} to test."
    )
    tables = []
    for setting, by_C in study.scores.items():
        rows = [[f"{C:g}", *map(_percent, zip(*runs, strict=True))] for C, runs in by_C.items()]
        rows[0].append("{} → {}".format(*setting.paper))
        table = tabulate(rows, _HEADERS, disable_numparse=True, stralign="right")
        tables.append("\n".join([str(setting), *map(str.rstrip, table.splitlines())]))
    return "\n\n".join([title, *tables, _KEY, _checks(study)])


def _percent(shares: Sequence[Fraction]) -> str:
    spread = f" ± {100 * stdev(shares):.1f}" if len(shares) > 1 else ""
    return f"{float(100 * mean(shares)):.1f}{spread}"


def _checks(study: Study) -> str:
    decisions, agreement = study.decisions, study.agreement
    return (
        f"The solver: {decisions['attacked']:,} attacks verified, {decisions['safe']:,} points "
        f"proved safe, {decisions['undecided']:,} undecided (counted as errors).\n"
        f"Against the grid: {agreement['agree']:,} verdicts agree, {agreement['close']:,} differ "
        f"within its resolution, {agreement['contradict']:,} contradict it."
    )
