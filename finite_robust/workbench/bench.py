"""A claim beside an instance that is edited by hand."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction
from itertools import count, islice, product
from typing import TYPE_CHECKING, Any

from finite_robust.checking import editing
from finite_robust.checking.claims import Claim
from finite_robust.checking.why.reasons import Reason, Status, reason_for
from finite_robust.core.classifier import Classifier
from finite_robust.core.data import Data
from finite_robust.core.labels import CLAIM_LABELS
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.space import Space
from finite_robust.display.exhibits import Exhibit
from finite_robust.display.pictures import draw, to_tikz
from finite_robust.errors import InvalidInputError
from finite_robust.formatting.tables import Block, flattened, instance_blocks
from finite_robust.formatting.text import readable
from finite_robust.formatting.views import Viewable
from finite_robust.robustness.risks import risk, robust_risk
from finite_robust.storage import assignments
from finite_robust.workbench.live_view import Live, LivePage
from finite_robust.workbench.starting_values import read_like, require_known, space_under

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RISKS = 12
_SPACE = "the space"
"""The name under which the space is edited along with the arguments, which may all be points."""


class Workbench(Live, Viewable):
    """What `fr.explore` returns. `bench["U"]` reads an object, and `bench["U"] = V` replaces it.

    Each edit rechecks the claim, and can be undone. One that is refused changes nothing.
    """

    def __init__(
        self, claim: Claim | None, instance: Mapping[str, Any], space: Space | None = None
    ) -> None:
        if claim is None and space_under(instance) is None:
            raise InvalidInputError("there is nothing to explore: try fr.explore(U=U, h=h, P=P)")
        self.claim = claim
        self.point_arguments = claim.point_arguments if claim else ()
        self._states: list[Exhibit] = []
        self._enter(dict(instance), space)

    def _enter(self, instance: dict[str, Any], space: Space | None) -> None:
        space, marked = space_under(instance) or space, self._marked(instance)
        if space is not None:
            space.indices_of([*marked.values()])  # refuses a stray point
        reason = _checked(self.claim, instance) if self.claim else None
        title = f"{self.claim.name}: {reason.status}" if self.claim and reason else ""
        self._states.append(Exhibit(instance, title, (), reason, space, marked))
        self.refresh()

    def _marked(self, instance: Mapping[str, Any]) -> dict[str, Hashable]:
        marked: dict[str, Hashable] = {}
        for name in filter(instance.__contains__, self.point_arguments):
            if self.claim and getattr(self.claim.annotated[name], "sequence", None):
                marked |= {f"{name}[{k}]": x for k, x in enumerate(instance[name])}
            else:
                marked[name] = instance[name]
        return marked

    @property
    def instance(self) -> dict[str, Any]:
        """The arguments by name, so that `the_claim(**bench.instance)` runs the claim."""
        return {name: self[name] for name in self._states[-1].instance}

    @property
    def space(self) -> Space | None:
        return self._states[-1].space

    @property
    def status(self) -> Status | None:
        """One of "holds", "fails", "unmet" (a premise is false) and "raises"."""
        reason = self._states[-1].reason
        return reason.status if reason else None

    @property
    def why(self) -> str:
        """The values of the parts of the line that decides the claim."""
        return str(self._states[-1].reason or "")

    @property
    def risks(self) -> dict[str, Fraction]:
        """The risks of the classifiers on the data, under each perturbation: the first twelve."""
        return dict(islice(_risks(dict(flattened(self.instance))), _RISKS))

    def __getitem__(self, name: str) -> Any:
        require_known({name: None}, self._states[-1].instance)
        value = self._states[-1].instance[name]
        return list(value) if type(value) is list else value

    def __setitem__(self, name: str, value: Any) -> None:
        self.update(**{str(name): value})

    def update(self, /, **values: Any) -> None:
        """Replace several objects in one step, as a move to another space needs."""
        old = {**(self.claim.defaults if self.claim else values), **self.instance}
        require_known(values, old)
        read = {
            name: new if name in self.point_arguments else read_like(old[name], new, name)
            for name, new in values.items()
        }
        self._enter(self.instance | read, self.space)

    def add_point(self, point: Hashable = None) -> None:
        """A new point, which perturbs only to itself and has no mass. It may go without a name."""
        if point is None:
            point = next(k for k in count() if k not in (self.space or ()))
        edited = editing.add_point({**self.instance, _SPACE: self.space}, point)
        self._enter(edited, edited.pop(_SPACE))

    def drop_point(self, point: Hashable) -> None:
        """Take a point out of every object. The masses that remain keep their proportions."""
        instance = {**self.instance, _SPACE: self.space}
        edited = editing.drop_point(instance, point, self.point_arguments)
        self._enter(edited, edited.pop(_SPACE))

    def shrink(self) -> None:
        """Drop points, edges and mass for as long as the claim still fails."""
        if self.claim is None:
            raise InvalidInputError("shrinking needs a claim: fr.explore(claim, U=U, h=h)")
        self._enter(editing.shrink(self.claim, self.instance), self.space)

    def undo(self) -> None:
        if len(self._states) == 1:
            raise InvalidInputError("there is no edit to undo")
        self._states.pop()
        self.refresh()

    def to_python(self) -> str:
        """Source code that rebuilds the instance, with a variable for each argument."""
        return assignments(self.instance)

    def to_tikz(self, **options: Any) -> str:
        """`fr.to_tikz` of the instance, with the points and attacks at which the claim fails."""
        return to_tikz(self, **options)

    def draw(self, **options: Any) -> Figure:
        """`fr.draw` of the same."""
        return draw(self, **options)

    def exhibit(self) -> Exhibit:
        """What a picture shows."""
        return self._states[-1]

    def heading(self) -> str:
        return self._states[-1].title

    def _view(self) -> list[Block]:
        risks = [f"{name} = {readable(value)}" for name, value in self.risks.items()]
        blocks = self.heading(), *instance_blocks(self.instance), self.why, *risks
        return [block for block in blocks if block]

    def _new_page(self) -> LivePage:
        from finite_robust.workbench.bench_page import BenchPage

        return BenchPage(self)


def _checked(claim: Claim, instance: Mapping[str, Any]) -> Reason:
    """As in `check`, a label that the claim lacks is an error, if the instance has the claim's."""
    labeled = (value for _, value in flattened(instance) if isinstance(value, Classifier | Data))
    standard = {y for value in labeled for y in value.labels} == set(claim.labels)
    token = CLAIM_LABELS.set(claim.labels if standard else None)
    try:
        return reason_for(claim, instance)
    finally:
        CLAIM_LABELS.reset(token)


def _risks(values: Mapping[str, Any]) -> Iterator[tuple[str, Fraction]]:
    hs, Us, datas = (
        [name for name, value in values.items() if isinstance(value, kind)]
        for kind in (Classifier, Perturbation, Data)
    )
    for h, P in product(hs, datas):
        try:
            yield f"risk({h}, {P})", risk(values[h], values[P])
        except InvalidInputError:  # an empty sample, or labels that cannot be compared
            continue
        for U in Us:
            yield f"robust_risk({h}, {U}, {P})", robust_risk(values[h], values[U], values[P])
