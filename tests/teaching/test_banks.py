"""Each exported question is solved from its text alone, as a student would get it."""

import re
import xml.etree.ElementTree as ET
from dataclasses import dataclass
from zipfile import ZipFile

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import special, stats
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, squareform
from sklearn import (
    cluster,
    decomposition,
    ensemble,
    linear_model,
    metrics,
    naive_bayes,
    neighbors,
    tree,
)
from statsmodels.stats.contingency_tables import mcnemar

from mlsteps import games, optimizers, rules
from mlsteps.cli import main
from mlsteps.publishing._practice import _section
from mlsteps.teaching.exams.kinds import KINDS

SOLVERS = {}


@dataclass
class Exported:
    ask: str
    why: str
    low: float
    answer: float
    high: float

    def accepts(self, value):
        said = re.search(r"to (\d) decimal places\.|as a whole number\.", self.ask)
        return self.low <= round(float(value), int(said[1] or 0)) <= self.high

    def rows(self):
        table = BeautifulSoup(self.ask, "html.parser").select("tbody tr")
        return [[cell.get_text() for cell in row.select("td")[1:]] for row in table]

    def grid(self):
        return np.array([numbers(" ".join(row)) for row in self.rows()])

    def prose(self):
        return numbers(" ".join(re.findall("<p>(.*?)</p>", self.ask)))


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+(?:\.\d+)?", text)]


def rounded(value, places=3):
    """The coarsest working that the question allows."""
    return float(f"{value:.{places}g}") if abs(value) < 1 else round(value, places)


def write(folder, *options, seed="11"):
    command = ["bank", "qti", "--seed", seed, "--out", str(folder)]
    assert main([*command, "--topics", *KINDS, *options]) == 0
    with ZipFile(folder / f"bank-{seed}.qti.zip") as archive:
        return ET.fromstring(archive.read(archive.namelist()[1]))


def groups(document):
    return {
        group.get("title"): [
            Exported(
                *(text.text for text in item.iterfind(".//{*}mattext")),
                *(
                    float(item.findtext(f".//{{*}}var{n}"))
                    for n in ("gte", "equal", "lte")
                ),
            )
            for item in group.iterfind("{*}item")
        ]
        for group in document.iterfind(".//{*}section/{*}section")
    }


@pytest.fixture(scope="module")
def document(tmp_path_factory):
    return write(tmp_path_factory.mktemp("bank"))


@pytest.fixture(scope="module")
def largest(tmp_path_factory):
    return groups(write(tmp_path_factory.mktemp("bank"), "--variants", "100", seed="5"))


def solves(name):
    """A solver returns a peer's answer, then that of rounded working, then slips."""
    return lambda solver: SOLVERS.setdefault(name, solver)


@pytest.mark.parametrize("name", KINDS)
def test_right_working_passes_and_slips_fail(name, document, largest):
    questions = groups(document)[name]
    assert len(questions) == 20
    for question in [*questions, *largest[name]]:
        right, by_hand, slips = SOLVERS[name](question)
        assert question.accepts(right)
        assert abs(question.answer - right) <= (question.high - question.low) / 8 + 1e-6
        assert question.accepts(by_hand)
        if question.low < question.high:
            assert re.search(r"(three|four) places and \1 significant", question.ask)
        assert not any(map(question.accepts, slips))
        *working, last = question.why.strip().splitlines()
        assert numbers(last) == [question.answer]
        assert working
        assert "Each part" not in question.ask


@solves("confusion")
def _(question):
    counts = question.grid().astype(int).ravel()
    truth, said = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], counts, axis=1)
    p, r, f1, _ = metrics.precision_recall_fscore_support(truth, said, average="binary")
    by_hand = rounded(2 * rounded(p) * rounded(r)) / (rounded(p) + rounded(r))
    slips = [p, r, (p + r) / 2, np.sqrt(p * r), np.mean(truth == said)]
    slips += [
        metrics.f1_score(truth, said, pos_label=0),
        metrics.jaccard_score(truth, said),
    ]
    return f1, by_hand, [*slips, metrics.f1_score(truth, said, average="macro")]


@solves("neighbors")
def _(question):
    *columns, labels = question.rows()
    X, query = np.transpose([numbers(" ".join(c)) for c in columns]), question.prose()

    def share(weights, k=3):
        model = neighbors.KNeighborsClassifier(k, weights=weights, algorithm="kd_tree")
        return model.fit(X, labels).predict_proba([query[:2]])[0, 0]

    by_hand = share(np.vectorize(lambda d: rounded(1 / d**2)))
    slips = [share("uniform"), share("distance"), share(np.square)]
    slips += [share(lambda d: 1 / d**2, k=6), share(lambda d: 1 / d**4)]
    return share(lambda d: 1 / d**2), by_hand, slips


@solves("least-squares")
def _(question):
    (x, y), query = question.grid(), question.prose()[-2]
    w, b = np.polyfit(x, y, 1)
    by_hand = rounded(w) * query + rounded(y.mean() - rounded(w) * x.mean())
    slips = [w * query, w * query + y.mean(), b * query + w, x @ y / (x @ x) * query]
    x_on_y = np.polyfit(y, x, 1)
    return w * query + b, by_hand, [*slips, (query - x_on_y[1]) / x_on_y[0]]


@solves("logistic-step")
def _(question):
    *X, y = question.grid()
    w = np.log(3) * np.array(numbers(re.search(r"= \((.*?)\)", question.ask)[1]))

    def slope(direction):
        ahead, behind = (
            metrics.log_loss(y, 1 / (1 + np.exp(-(w + h) @ [*X, np.ones(4)])))
            for h in np.outer([1e-5, -1e-5], direction)
        )
        return (ahead - behind) / 2e-5

    right = round(slope([1, 0, 0]), 6)
    scores = w @ [*X, np.ones(4)]
    chances = [
        scores > 1e-9,
        *special.expit([-scores, scores - w[2], scores / np.log(3)]),
    ]
    slips = [-right, 4 * right, slope([0, 1, 0]), slope([0, 0, 1])]
    return right, rounded(right), [*slips, *(np.mean((p - y) * X[0]) for p in chances)]


@solves("best-split")
def _(question):
    counts = question.grid().astype(int).ravel()
    hours, passed = np.repeat([[1, 1, 2, 2, 3, 3], [1, 0] * 3], counts, axis=1)
    stump = tree.DecisionTreeClassifier(max_depth=1).fit(hours[:, None], passed)
    gini, share = stump.tree_.impurity, stump.tree_.n_node_samples / counts.sum()
    after = gini[1:] @ share[1:]
    roughly = sum(
        rounded(rounded(gini[i], 4) * rounded(share[i], 4), 4) for i in (1, 2)
    )
    unweighted = min(passed[hours <= h].var() + passed[hours > h].var() for h in (1, 2))

    def gain(branch, impurity):
        sides = [passed[branch == value] for value in set(branch)]
        mean = np.average(
            [impurity(s.mean()) for s in sides], weights=[*map(len, sides)]
        )
        return impurity(passed.mean()) - mean

    slips = [after, gini[0] - unweighted]
    slips += [gain(branch, lambda p: 2 * p * (1 - p)) for branch in (hours, hours == 2)]
    for impurity in (
        lambda p: min(p, 1 - p),
        lambda p: stats.entropy([p, 1 - p], base=2),
    ):
        slips.append(max(gain(hours <= h, impurity) for h in (1, 2)))
    return gini[0] - after, rounded(gini[0], 4) - roughly, slips


@solves("pruning")
def _(question):
    leaves, penalty = question.grid(), question.prose()[0]
    in_a = np.array([row[0] == "A" for row in question.rows()])
    a, b = leaves[in_a], leaves[~in_a]
    every_pruning = [[leaves.sum(0)]] + [
        [*left, *right] for left in (a, [a.sum(0)]) for right in (b, [b.sum(0)])
    ]
    costs = [sum(min(leaf) + penalty for leaf in each) for each in every_pruning]
    root, *others = np.divide(costs, leaves.sum())
    right, *slips = root - np.sort(others)
    unpenalized = (leaves.sum(0).min() - leaves.min(1).sum()) / leaves.sum()
    by_hand = rounded(root, 4) - rounded(min(others), 4)
    return right, by_hand, [*slips, -right, unpenalized, root, min(others)]


@solves("shrinkage")
def _(question):
    (z,), (strength, *query, _) = question.grid(), question.prose()[-6:]
    X = np.sqrt(2) * np.cos(np.outer(np.arange(10), [1, 2, 3, 4]) * np.pi / 5)
    right = linear_model.Lasso(strength).fit(X, X @ z).predict([query])[0]
    hard = np.where(abs(z) > strength, z, 0)
    weights = [z, hard, z - strength, z - np.sign(z) * strength, (z - strength).clip(0)]
    weights.append(linear_model.Lasso(strength / 2).fit(X, X @ z).coef_)
    weights.append(linear_model.Lasso(strength * 2).fit(X, X @ z).coef_)
    return right, right, np.dot(weights, query)


@solves("comparing")
def _(question):
    plain, corrected = (
        mcnemar(question.grid(), exact=False, correction=c).statistic
        for c in (False, True)
    )
    counts = question.grid()
    errors = np.array([counts[1].sum(), counts[:, 1].sum()]) / counts.sum()
    unpaired = np.ptp(errors) / np.sqrt(errors @ (1 - errors) / counts.sum())
    return plain**0.5, plain**0.5, [plain, corrected, corrected**0.5, unpaired]


@solves("foil")
def _(question):
    covers, before = question.grid(), question.prose()[:2]
    gains = np.array([rules.foil_gain(*cover, *before) for cover in covers])
    best = gains.argmax()
    slips = [*gains[covers[:, 1] == 0], gains[best] / covers[best, 0] * before[0]]
    slips += [gains[covers[:, 0].argmax()], gains[best] * np.log(2)]
    return gains[best], gains[best], slips


@solves("vote")
def _(question):
    rates = question.prose()[:3]
    wrong = np.indices([2, 2, 2]).reshape(3, -1).T
    chances = np.where(wrong, rates, np.subtract(1, rates)).prod(axis=1)
    two, three = (chances[wrong.sum(axis=1) == k] for k in (2, 3))
    by_hand = sum(rounded(chance, 4) for chance in [*two, *three])
    alike = stats.binom.sf(1, 3, [np.mean(rates), *rates])
    pairs = np.multiply(rates, np.roll(rates, 1))
    slips = [
        two.sum(),
        three.sum(),
        *alike,
        *rates,
        pairs.sum(),
        1 - np.prod(1 - pairs),
    ]
    return two.sum() + three.sum(), by_hand, slips


@solves("boosting")
def _(question):
    X, (y,) = [[1], [2], [3], [4]], question.grid()

    def error(rate, **settings):
        model = ensemble.GradientBoostingRegressor(
            n_estimators=1, max_depth=1, learning_rate=rate, **settings
        )
        return np.mean((y - model.fit(X, y).predict(X)) ** 2)

    right = error(rate := question.prose()[0])
    slips = [error(1.0), y.var(), 4 * right, right / 2, right**0.5]
    slips += [error(rate, init="zero"), error(rate, min_samples_leaf=2)]
    return right, rounded(right), slips


@solves("alpha-beta")
def _(question):
    unseen = set(question.grid().ravel())

    class Watched(games.TreeGame):
        def utility(self, state):
            unseen.discard(super().utility(state))
            return super().utility(state)

    value = games.alpha_beta(Watched(question.grid().tolist())).value
    first, *later = rows = question.grid()

    def skipped(bounds):
        failed = np.minimum.accumulate(later, axis=1) < np.reshape(bounds, (-1, 1))
        return np.array(later)[:, 1:][failed[:, :-1]].sum()

    slips = [value, len(unseen), skipped(first.min()), skipped(rows[:-1].min(axis=1))]
    return sum(unseen), sum(unseen), slips


@solves("costs")
def _(question):
    prior, hit, false, miss, stop, _ = question.prose()
    odds = prior / (1 - prior) * hit / false
    p = odds / (1 + odds)
    # Where the two expected costs cross.
    q = np.interp(0, [-stop, miss], [0, 1])
    fraud, honest = prior * hit, (1 - prior) * false
    by_hand = rounded(fraud / (fraud + honest), 4) - rounded(q, 4)
    posteriors = [hit, prior, odds, fraud / (fraud + false), fraud / false]
    slips = [*np.subtract(posteriors, q), q - p, p - (1 - q), p - stop / miss]
    return p - q, by_hand, slips


@solves("m-estimate")
def _(question):
    counts = question.grid().astype(int)
    X = [[i >= snow, i >= bus] for size, snow, bus in counts for i in range(size)]

    def late(**settings):
        model = naive_bayes.CategoricalNB(alpha=1, min_categories=3, **settings)
        model.fit(X, np.repeat([0, 1], counts[:, 0]))
        return model.predict_proba([[0, 0]])[0, 0]

    scores = [
        rounded(np.prod([*map(rounded, [n / len(X), *np.add(seen, 1) / (n + 3)])]))
        for n, *seen in counts
    ]
    sizes, seen = counts[:, :1], counts[:, 1:]
    shares = [(seen + 1) / (sizes + extra) for extra in (0, 1, 2)]
    shares += [
        (seen + 1 / 3) / (sizes + 3),
        np.where(seen, seen / sizes, 1 / (sizes + 3)),
    ]
    wrong = np.prod(shares, axis=2) * counts[:, 0]
    smoothed = late(class_prior=(counts[:, 0] + 1) / (len(X) + 2))
    slips = [late(fit_prior=False), smoothed, scores[0], *wrong[:, 0] / wrong.sum(1)]
    return late(), scores[0] / sum(scores), slips


@solves("network")
def _(question):
    flu, pollen, _ = question.prose()
    sneeze = question.grid().reshape(2, 2)
    joint = np.outer([flu, 1 - flu], [pollen, 1 - pollen]) * sneeze
    by_hand = rounded(joint[0].sum()) / rounded(joint.sum())
    slips = [flu, joint[0].sum(), joint[0, 0] / joint[:, 0].sum()]
    slips.append(joint[0] / joint.sum(axis=0) @ [pollen, 1 - pollen])
    for partial in (sneeze, sneeze * [pollen, 1 - pollen], sneeze * [[flu], [1 - flu]]):
        slips.append(partial[0].sum() / partial.sum())
    return joint[0].sum() / joint.sum(), by_hand, slips


@solves("perceptron")
def _(question):
    X, y = (numbers(" ".join(row)) for row in question.rows())
    X, query = np.reshape(X, (4, 2)), question.prose()[-2:]

    def score(passes, **settings):
        model = linear_model.Perceptron(
            shuffle=False, tol=None, max_iter=passes, **settings
        )
        return model.fit(X, y).decision_function([query])[0]

    always = 2 * (y @ X @ query + sum(y))
    return score(2), score(2), [score(1), score(2, fit_intercept=False), always]


@solves("backward-pass")
def _(question):
    *x, y = question.prose()[-3:]
    *W, b, v = np.reshape(
        numbers(re.search(r"(?s)\$\$.*\$\$", question.ask)[0]), (4, 2)
    )

    def total(W, b, activation=lambda z: np.maximum(z, 0)):
        # Moving every entry at once gives the sum of their slopes.
        ahead, behind = (
            (activation(x @ np.add(W, shift) + b) @ v - y) ** 2 / 2
            for shift in (1e-6, -1e-6)
        )
        return (ahead - behind) / 2e-6

    slope = total(W, b)
    error = np.maximum(x @ np.array(W) + b, 0) @ v - y
    # Just below the corner of the ReLU, where its slope is taken to be 0.
    slips = [total(W, -1e-4), total(np.transpose(W), b - 1e-4), total(W, b, np.array)]
    return slope, slope, [*slips, -slope, sum(x) * error * v.sum()]


@solves("optimizers")
def _(question):
    scale, bottom = re.search(r"= (\d*)\(w - (\d)\)", question.ask).groups()
    *_, start, _, rate, momentum, _ = question.prose()

    def end(optimizer, steps, keep=lambda slope: slope):
        def slope(w):
            return np.array([keep(2 * int(scale or 1) * (w[0] - int(bottom)))])

        *_, last = optimizers.descend(slope, [start], optimizer, steps=steps)
        return last[0]

    heavy = optimizers.Momentum(rate, momentum)
    slips = [end(heavy, 2), end(optimizers.GradientDescent(rate), 3)]
    slips += [end(heavy, 4), end(heavy, 3, lambda slope: slope / 2)]
    slips.append(end(heavy, 3, lambda slope: slope * (1 - momentum)))
    return end(heavy, 3), end(heavy, 3, rounded), slips


@solves("k-means")
def _(question):
    X, start = question.grid().T, np.array(question.prose())[[[1, 2], [4, 5]]]
    model = cluster.KMeans(2, init=start, max_iter=1).fit(X)
    updated = sum(
        len(c) * c.var(axis=0).sum() for c in (X[model.labels_ == k] for k in (0, 1))
    )
    offsets = X - model.cluster_centers_[model.labels_]
    slips = [cdist(X, start, "sqeuclidean").min(axis=1).sum(), updated]
    slips += [np.linalg.norm(offsets, order, axis=1).sum() for order in (1, 2)]
    return model.inertia_, model.inertia_, slips


@solves("dendrogram")
def _(question):
    distances = question.grid()
    complete, single, average = (
        hierarchy.linkage(squareform(distances), name)
        for name in ("complete", "single", "average")
    )
    merged = hierarchy.to_tree(single, rd=True)[1][5:]
    mixed = sum(
        distances[m.left.pre_order()][:, m.right.pre_order()].max() for m in merged
    )
    slips = [single[:, 2].sum(), average[:, 2].sum(), complete[-1, 2], mixed]
    return complete[:, 2].sum(), complete[:, 2].sum(), slips


@solves("principal-axis")
def _(question):
    X = question.grid().T
    model = decomposition.PCA().fit(X)
    (first, second), mean = model.components_, model.mean_
    v, x = np.array([rounded(entry) for entry in first]), X[0] - mean
    by_hand = mean[0] + rounded(x @ v) * v[0]
    shift = x @ first * first[0]
    slips = [shift, mean[0] + x @ second * second[0], X[0] @ first * first[0], X[0, 0]]
    standardized = decomposition.PCA().fit(stats.zscore(X)).components_[0]
    for axis in (standardized, first[::-1], first * [1, -1]):
        slips.append(mean[0] + x @ axis * axis[0])
    return mean[0] + shift, by_hand, slips


@solves("group-rates")
def _(question):
    a, b = question.grid().reshape(2, 2, 2)
    rates, sizes = a[:, 0] / a.sum(axis=1), b.sum(axis=1)
    truth, said = [1, 1, 0, 0], [1, 0, 1, 0]

    def precision(counts):
        return metrics.precision_score(truth, said, sample_weight=counts.ravel())

    tp, fp = (rounded(rate) * size for rate, size in zip(rates, sizes, strict=True))
    right = precision(a * (sizes / a.sum(axis=1))[:, None])
    slips = [precision(a), precision(b), rates[0] / rates.sum()]
    slips += [
        tp / (tp + b[1, 0]),
        b[0, 0] / (b[0, 0] + fp),
        tp / (tp + rates[1] * b.sum()),
    ]
    return right, tp / (tp + fp), slips


def test_canvas_picks_one_numeric_question_from_each_topic(document):
    assert list(groups(document)) == list(KINDS)
    title = document.find("{*}assessment").get("title")
    assert title.startswith("Problems: confusion, neighbors, ")
    picks = document.iterfind(".//{*}section/{*}section/*/*/{*}selection_number")
    assert [pick.text for pick in picks] == ["1"] * len(KINDS)
    entries = {entry.text for entry in document.iterfind(".//{*}fieldentry")}
    assert entries == {"numerical_question", "1"}
    idents = [item.get("ident") for item in document.iterfind(".//{*}item")]
    assert len(set(idents)) == len(idents)


@pytest.mark.parametrize("name", KINDS)
def test_variants_differ_and_no_number_is_worth_guessing(name, document, largest):
    for questions in (groups(document)[name], largest[name]):
        assert len({question.ask for question in questions}) == len(questions) >= 20
        # A best guess can slide down to where some variant's range begins.
        passes = [
            [q.low <= guess.low <= q.high for guess in questions] for q in questions
        ]
        # A smaller bank is the start of a larger one.
        for size, passed in enumerate(np.cumsum(passes, axis=0), start=1):
            assert passed.max() <= max(1, size / 10)


def test_a_topic_that_runs_dry_says_so_and_avoids_the_practice_page(tmp_path, capsys):
    document = write(tmp_path, "--topics", "comparing", "--variants", "100")
    # McNemar's test depends only on the two counts of disagreements.
    asked = [
        frozenset(np.fliplr(question.grid()).diagonal())
        for question in groups(document)["comparing"]
    ]
    assert 20 < len(set(asked)) == len(asked) < 100
    assert f"comparing has {len(asked)} variants, not 100" in capsys.readouterr().out
    public = re.findall(r"\$a = (\d+)\$.*?\$b = (\d+)\$", _section(KINDS["comparing"]))
    assert len(public) == 3
    assert not {frozenset(map(float, pair)) for pair in public} & set(asked)


def test_the_seed_alone_decides_the_questions(document, tmp_path):
    options = ["--topics", "foil", "--variants", "3"]
    same, other = write(tmp_path, *options), write(tmp_path, *options, seed="12")
    assert groups(same) == {"foil": groups(document)["foil"][:3]}
    assert groups(other) != groups(same)
    assert other[0].get("ident") != same[0].get("ident")


def test_moodle_gets_a_category_a_topic_and_no_bank_is_replaced(tmp_path, capsys):
    command = ["bank", "gift", "--seed", "1", "--out", str(tmp_path), "--variants", "2"]
    assert main([*command, "--topics", "foil", "costs"]) == 0
    path = tmp_path / "bank-1.gift.txt"
    before = path.read_text("utf-8")
    assert re.findall(r"(?m)^(?:\$CATEGORY: |::)([^:\n]*)", before) == [
        *("mlsteps/bank/foil", "foil 1", "foil 2"),
        *("mlsteps/bank/costs", "costs 1", "costs 2"),
    ]
    assert main([*command, "--topics", "foil"]) == 1
    assert "exists and differs" in capsys.readouterr().err
    assert path.read_text("utf-8") == before


@pytest.mark.parametrize(
    ("count", "cause"), [("101", "the most is 100"), ("0", "1 or more")]
)
def test_the_number_of_variants_is_limited(count, cause, tmp_path, capsys):
    with pytest.raises(SystemExit):
        write(tmp_path, "--variants", count)
    assert cause in capsys.readouterr().err
