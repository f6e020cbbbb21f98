"""Fitting the judge's weights to the signals that digs gathered, and cross-validating them."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from pliego._search import judge

FOLDS = 10
RIDGE = 0.1
# Typical sizes, so that one ridge penalty suits all signals.
SCALES = {"bias": 1, "read": 1, "look": 3, "weakest_look": 3, "best_look": 3}
COSINE_SCALE = 0.1


@dataclass(frozen=True)
class Stage:
    subject: tuple
    exclusion: tuple
    looks: bool = False


_VECTORS = ("bias", "cosine", "album_best")
_READ = Stage((*_VECTORS, "weakest_part", "read"), ("bias", "cosine", "read"))
STAGES = {
    "Vector of the cleaned phrase": Stage(_VECTORS, ("bias",)),
    "+ conditions and exclusions": Stage((*_VECTORS, "weakest_part"), ("bias", "cosine")),
    "+ reading descriptions": _READ,
    "+ second look": replace(_READ, looks=True),
}


def cross_validated(cases, extra, stage):
    """The cases, each judged by weights that saw no wording of its request."""
    fold = {name: i % FOLDS for i, name in enumerate(sorted({case.request for case in cases}))}
    judged = []
    for held_out in set(fold.values()):
        subject, exclusion = fit([c for c in cases + extra if fold[c.request] != held_out], stage)
        for case in cases:
            if fold[case.request] != held_out:
                continue
            if _has_signals(case):
                case = replace(case, found=_rejudged(case.dig, subject, exclusion))
            judged.append(case)
    return judged


def _rejudged(dig, subject, exclusion):
    """The dig's verdict under other weights, from the looks that it took."""

    def chances(subject, exclusion):
        terms = [judge.term(signals, exclusion) for signals in dig.evidence.exclusions]
        return np.prod([judge.term(dig.evidence.subject, subject), *terms], axis=0)

    cheap = chances(*(judge.Weights(each.unseen, each.unseen) for each in (subject, exclusion)))
    final = judge.recalibrated(cheap, chances(subject, exclusion), dig.looked)
    return set(dig.ids[final >= judge.MATCH].tolist())


def fit(cases, stage):
    """The weights for the subject and for an exclusion."""
    cases = [case for case in cases if _has_signals(case)]
    unseen = seen = _fit(cases, stage.subject, stage.exclusion, looked=False)
    if stage.looks:
        subject = (*stage.subject, "look", "weakest_look", "best_look")
        seen = _fit(cases, subject, (*stage.exclusion, "look"), looked=True)
    return [judge.Weights(*pair) for pair in zip(unseen, seen, strict=True)]


def _has_signals(case):
    return case.dig is not None and case.dig.evidence.subject is not None


def _fit(cases, subject_names, exclusion_names, looked):
    subjects, exclusions, owners, truth, shares = [], [], [], [], []
    for case in cases:
        evidence, ids = case.dig.evidence, case.dig.ids
        usable = ~np.isin(ids, list(case.unsure)) & (evidence.subject["cosine"] > 0.03)
        for signals in (evidence.subject, *evidence.exclusions) if looked else ():
            usable &= ~np.isnan(signals["look"])
        for signals in evidence.exclusions:
            exclusions.append(_matrix(signals, exclusion_names, usable))
            owners.append(len(truth) + np.arange(usable.sum()))
        subjects.append(_matrix(evidence.subject, subject_names, usable))
        truth += np.isin(ids[usable], list(case.relevant)).tolist()
        # F1 counts requests alike, so one with many matches must not outweigh the others.
        shares += [(6 / max(len(case.relevant), 3)) ** 0.5 * 50 / len(cases)] * usable.sum()
    x, z, owner = np.concatenate(subjects), np.concatenate(exclusions), np.concatenate(owners)
    truth, shares, split = np.array(truth), np.array(shares), len(subject_names)
    names = (*subject_names, *exclusion_names)
    ridge = RIDGE * np.array([name != "bias" for name in names])

    def loss(weights):
        shown, clear = expit(x @ weights[:split]), expit(z @ weights[split:])
        logs = np.bincount(owner, np.log(clear + 1e-12), len(shown))
        chance = np.clip(shown * np.exp(logs), 1e-9, 1 - 1e-9)
        slope = shares * (chance - truth) / (1 - chance)
        gradient = np.r_[x.T @ (slope * (1 - shown)), z.T @ (slope[owner] * (1 - clear))]
        likelihood = shares @ np.log(np.where(truth, chance, 1 - chance))
        return ridge @ weights**2 - likelihood, gradient + 2 * ridge * weights

    weights = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    pairs = [(n, round(float(w) / _scale(n), 2)) for n, w in zip(names, weights, strict=True)]
    return dict(pairs[:split]), dict(pairs[split:])


def _scale(name):
    return SCALES.get(name, COSINE_SCALE)


def _matrix(signals, names, rows):
    return np.stack([signals[name][rows] / _scale(name) for name in names], axis=1)
