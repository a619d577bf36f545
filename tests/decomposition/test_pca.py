import numpy as np
import pytest
from sklearn import decomposition as peer

from mlsteps.decomposition import PCA

pytestmark = pytest.mark.filterwarnings("error")


def sample(seed, n_rows=50, n_columns=6):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(n_rows, n_columns)) @ rng.normal(size=[n_columns] * 2) + 5


@pytest.mark.parametrize("shape", [(50, 6), (8, 30)], ids=str)
@pytest.mark.parametrize("n_components", [3, 0.9])
@pytest.mark.parametrize("whiten", [False, True])
def test_agreement_with_scikit_learn(shape, n_components, whiten):
    X = sample(0, *shape)
    ours, theirs = (k(n_components, whiten=whiten).fit(X) for k in (PCA, peer.PCA))
    for name in vars(ours):
        if name.endswith("_") and name != "schema_":
            assert getattr(ours, name) == pytest.approx(getattr(theirs, name)), name
    Z = theirs.transform(X)
    assert ours.transform(X) == pytest.approx(Z)
    assert ours.inverse_transform(Z) == pytest.approx(theirs.inverse_transform(Z))


@pytest.mark.parametrize("seed", range(3))
def test_the_reconstruction_error_is_the_variance_left_out(seed):
    X = sample(seed)
    model = PCA(2).fit(X)
    error = np.sum((X - model.inverse_transform(model.transform(X))) ** 2) / 49
    assert error == pytest.approx(np.linalg.eigvalsh(np.cov(X.T))[:4].sum())


def test_a_tiny_variance_beside_a_huge_one_is_found():
    X = np.array([[1e9, 1e9], [-1e9, -1e9], [1, -1], [-1, 1]])
    assert PCA().fit(X).explained_variance_ == pytest.approx([4e18 / 3, 4 / 3])


def test_of_equal_entries_the_first_is_positive():
    model = PCA().fit([[2, -2], [-2, 2], [1, 1], [-1, -1]])
    assert model.components_ * np.sqrt(2) == pytest.approx(np.array([[1, -1], [1, 1]]))


def test_what_does_not_vary_is_zero():
    whitened = PCA(whiten=True).fit_transform([[0, 0.1], [1, 0.1], [2, 0.1]])
    assert whitened == pytest.approx(np.array([[-1, 0], [0, 0], [1, 0]]))
    assert PCA().fit([[0.1, 3]] * 3).explained_variance_ratio_.tolist() == [0, 0]


def test_every_block_of_a_long_table_counts():
    rng = np.random.default_rng(0)
    # The spread grows down the table, so a lost or repeated block would show.
    X = rng.normal(size=(5_000, 4)) * np.linspace(1, 9, 5_000)[:, None] * [4, 3, 2, 1]
    expected = np.linalg.eigvalsh(np.cov(X.T))[::-1]
    assert PCA().fit(X + 1e6).explained_variance_ == pytest.approx(expected, rel=1e-9)


def test_whitening_does_not_magnify_the_rounding_of_a_shifted_column():
    celsius = np.random.default_rng(0).normal(20, 1, 100)
    whitened = PCA(whiten=True).fit_transform(np.c_[celsius, celsius + 273.15])
    assert whitened.std(axis=0, ddof=1) == pytest.approx([1, 0])
