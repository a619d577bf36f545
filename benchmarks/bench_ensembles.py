"""Boosting and forests, against scikit-learn's compiled ones."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn import ensemble as peer

from benchmarks import Growth, Race
from benchmarks.bench_trees import make_data
from mlsteps.arrays import Floats, Integers
from mlsteps.ensembles import GradientBoostingClassifier, RandomForestClassifier


def equally_accurate(X: Floats, y: Integers, ours: Any, theirs: Any) -> bool:
    return bool(abs(ours.score(X, y) - theirs.score(X, y)) < 0.015)


def boosting_job(max_bins: int | None, n_rows: int) -> partial[Any]:
    model = GradientBoostingClassifier(n_estimators=20, max_bins=max_bins)
    return partial(model.fit, *make_data(n_rows))


def rows() -> Iterator[Race | Growth]:
    X, y = make_data(25_000)
    alike = partial(equally_accurate, X[20_000:], y[20_000:])
    X, y = X[:20_000], y[:20_000]
    yield Race(
        "boosting, 100 trees of depth 3, 20k x 20",
        peer="GradientBoostingClassifier",
        ours=lambda: GradientBoostingClassifier().fit(X, y),
        theirs=lambda: peer.GradientBoostingClassifier(random_state=0).fit(X, y),
        agree=lambda a, b: np.allclose(a.train_score_, b.train_score_, atol=1e-6),
        target=0.35,
        repeats=1,
    )
    # The peer draws other bins and weighs its splits by curvature, so its trees differ.
    binned = peer.HistGradientBoostingClassifier(max_depth=3, early_stopping=False)
    yield Race(
        "boosting, 100 trees of depth 3, 20k x 20, 255 bins",
        peer="HistGradientBoostingClassifier",
        ours=lambda: GradientBoostingClassifier(max_bins=255).fit(X, y),
        theirs=lambda: binned.fit(X, y),
        agree=alike,
        target=2.5,
    )
    yield Race(
        "boosting, 20 trees of depth 3, 20k x 20, 255 bins",
        peer="our exact search",
        ours=boosting_job(255, 20_000),
        theirs=boosting_job(None, 20_000),
        agree=partial(equally_accurate, *make_data(20_000)),
        target=1,
        repeats=3,
    )
    yield Race(
        "random forest, 10 trees, 20k x 20",
        peer="RandomForestClassifier",
        ours=lambda: RandomForestClassifier(10, random_state=0).fit(X, y),
        theirs=lambda: peer.RandomForestClassifier(10, random_state=0).fit(X, y),
        agree=alike,
        target=2,
    )
    yield Growth("boosting, 20 trees", partial(boosting_job, None), 10_000)
    yield Growth("boosting, 20 trees, 255 bins", partial(boosting_job, 255), 10_000)
