"""The best that any classifier can do."""

from finite_robust.core.arguments import expect
from finite_robust.core.classifier import Classifier, from_disjoint
from finite_robust.core.data import Data
from finite_robust.core.perturbation import Perturbation
from finite_robust.core.region import union
from finite_robust.optimum.conflicts import compatible_examples


def robust_bayes_classifier(U: Perturbation, data: Data) -> Classifier:
    """A classifier with the least robust risk of all. It never abstains.

    Two examples conflict if their labels differ and their sets U(x) meet. The least risk is the
    least mass of a vertex cover of that graph, and the classifier gives each example outside the
    cover its label on all of U(x). Any other point gets a label that the data gives it, or else the
    first one. Labels may be noisy, U(x) may be empty, and weights may have any size.

    Between two labels it costs a minimum cut, on only the part of U that lies in a conflict. With
    more the problem is NP-hard: a search solves small inputs, and the rest raise `TooLargeError`.

    >>> X = fr.line(4)
    >>> U, P = fr.ball(X, 1), fr.uniform(X).labeled(fr.Classifier(X, "--++"))
    >>> print(fr.robust_risk(fr.robust_bayes_classifier(U, P), U, P))
    1/2
    """
    space = expect(U, Perturbation, "U").space
    expect(data, Data, "the data").mass(space.everything())  # refuses another space, or no example
    labels, carriers = data.labels, data.regions()
    kept = compatible_examples(U.relation, [data.weights[y] for y in labels])
    regions = {y: U.image(space.region_of(part)) for y, part in zip(labels, kept, strict=True)}
    free = ~union(regions.values(), space)
    for y in labels[1:]:
        regions[y] |= free & carriers[y]
        free -= carriers[y]
    regions[labels[0]] |= free
    return from_disjoint(space, regions)
