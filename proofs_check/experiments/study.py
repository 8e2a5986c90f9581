"""The paper's settings, and the runs over seeds and values of C."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

from tqdm import tqdm

from proofs_check.experiments.datasets import Examples, mnist, moons
from proofs_check.experiments.grid import Grid, GridRun, boost_on_grid, compare_with_solver
from proofs_check.experiments.scores import Scores, best_possible, score_stages
from proofs_check.experiments.training import boost


@dataclass(frozen=True)
class Setting:
    name: str
    load: Callable[[int, int], tuple[Examples, Examples]]
    gamma: Fraction
    Cs: tuple[float, ...]
    """The paper's C is not known to us, so each power of ten is tried, and all are shown."""
    paper: tuple[float, float]
    """The percentages in Section 6: one SVM, and two rounds of RoBoost."""

    def __str__(self) -> str:
        return f"{self.name}, γ = {float(self.gamma):g}"


_MOONS_CS = (1e-3, 1e-2, 0.1, 1.0, 10.0)
_MNIST_CS = (1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 0.1, 1.0)
ON_GRID = Setting("moons on the grid", moons, Fraction(1, 10), _MOONS_CS, (84.78, 89.86))
IN_SPACE = (
    Setting("moons", moons, ON_GRID.gamma, _MOONS_CS, ON_GRID.paper),
    Setting("MNIST", mnist, Fraction(1, 2), _MNIST_CS, (73.9, 80.05)),
    Setting("MNIST", mnist, Fraction(1), _MNIST_CS, (48.1, 70.12)),
)


@dataclass(frozen=True)
class Plan:
    seeds: int = 5
    rounds: int = 2
    size: int = 5000
    """The examples of each data set, for training and testing together."""
    cells: int = 20
    """The grid's steps in γ."""
    Cs: tuple[float, ...] = ()
    """If there are any, they replace each setting's own."""

    def values(self, setting: Setting) -> list[float]:
        return sorted(set(self.Cs or setting.Cs))


SMALL = Plan(seeds=2, size=500, cells=8, Cs=(1e-4, 1e-2, 1.0))


@dataclass
class Study:
    """What has been found so far, so that an interrupted run has something to show."""

    plan: Plan
    scores: dict[Setting, dict[float, list[Scores]]] = field(default_factory=dict)
    """One for each seed."""
    decisions: Counter[str] = field(default_factory=Counter)
    agreement: Counter[str] = field(default_factory=Counter)
    drawn: GridRun | None = None
    """The run for the figure: the first seed, with the C at which its cascade does best."""

    def run(self) -> None:
        plan, settings = self.plan, (ON_GRID, *IN_SPACE)
        total = plan.seeds * sum(len(plan.values(setting)) for setting in settings)
        with tqdm(total=total, unit=" runs", leave=False, disable=None) as bar:
            for seed in range(plan.seeds):
                for setting in settings:
                    bar.set_description(f"seed {seed}, {setting}")
                    score = self._on_grid(seed) if setting is ON_GRID else self._in(setting, seed)
                    for C in plan.values(setting):
                        found = score(C)
                        self.scores.setdefault(setting, {}).setdefault(C, []).append(found)
                        bar.update()

    def _on_grid(self, seed: int) -> Callable[[float], Scores]:
        plan = self.plan
        grid, (train, test) = Grid(ON_GRID.gamma, plan.cells), ON_GRID.load(seed, plan.size)

        def score(C: float) -> Scores:
            run = boost_on_grid(grid, train, test, C, plan.rounds)
            self.agreement += compare_with_solver(run)
            if seed == 0 and (not self.drawn or run.scores.cascade > self.drawn.scores.cascade):
                self.drawn = run
            return run.scores

        return score

    def _in(self, setting: Setting, seed: int) -> Callable[[float], Scores]:
        train, test = setting.load(seed, self.plan.size)
        best = best_possible(test, setting.gamma)

        def score(C: float) -> Scores:
            stages = boost(train, setting.gamma, C, self.plan.rounds)
            scores, decisions = score_stages(stages, setting.gamma, test, best)
            self.decisions += decisions
            return scores

        return score
