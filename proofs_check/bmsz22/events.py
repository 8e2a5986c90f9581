"""The events that the proof of Theorem 1 speaks of, as regions."""

import finite_robust as fr


def attacked(g: fr.Classifier, U: fr.Perturbation, c: fr.Classifier) -> fr.Region:
    """The x where g is wrong somewhere on U(x). An abstention counts."""
    return fr.Region(U.space, {x for x in U.space if any(g(z) != c(x) for z in U(x))})


def misled(g: fr.Classifier, U: fr.Perturbation, c: fr.Classifier) -> fr.Region:
    """The x where g gives a wrong label somewhere on U(x). An abstention does not count."""
    wrong = {x for x in U.space if any(g(z) not in (c(x), fr.ABSTAIN) for z in U(x))}
    return fr.Region(U.space, wrong)


def silenced(g: fr.Classifier, U: fr.Perturbation) -> fr.Region:
    """The x where g abstains somewhere on U(x)."""
    return U.diamond(g.region(fr.ABSTAIN))


def no_stage(X: fr.Space) -> fr.Classifier:
    """The cascade before the first round."""
    return fr.Classifier(X, lambda z: fr.ABSTAIN)


def followed_by(cascade: fr.Classifier, stage: fr.Classifier) -> fr.Classifier:
    """The cascade with one more stage."""
    return fr.Classifier(
        stage.space, lambda z: stage(z) if cascade(z) is fr.ABSTAIN else cascade(z)
    )
