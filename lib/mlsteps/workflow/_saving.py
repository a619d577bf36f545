"""Keep a fitted model in a file: joblib's dump, zipped with a record of versions."""

import io
import json
import pickle
import zlib
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import joblib
import numpy as np
import pandas as pd
import sklearn
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

import mlsteps
from mlsteps.workflow._files import write_file

_FORMAT = 1
_RECORD, _MODEL = "model.json", "model.joblib"
#: A model is made of these libraries' private attributes, which any release may change.
_MUST_MATCH = ("mlsteps", "scikit-learn")
_ANY_DAY = pd.Timestamp(0)


def _versions() -> dict[str, str]:
    modules = {"mlsteps": mlsteps, "scikit-learn": sklearn, "numpy": np, "pandas": pd}
    return {name: module.__version__ for name, module in modules.items()}


def save_model(
    model: Any,
    path: str | PathLike[str],
    *,
    like: pd.DataFrame | None = None,
    overwrite: bool = False,
) -> Path:
    """Write a fitted model, or a pipeline, to a file for ``load_model``.

    The file is a zip of ``model.joblib`` and ``model.json``, which records the
    libraries' versions. It may hold your data: k-NN keeps every row, and any model the
    names of the categories. A class of your own is saved by name, not with its code.

    ``like`` is the table that ``read_table`` gave for training. How it was read is
    saved too, so that ``predict_file`` reads a new file the same way. Of its cells,
    that keeps the distinct texts in the columns that the model uses, which are all the
    columns if the model was fitted without their names.

    >>> from tempfile import TemporaryDirectory
    >>> from mlsteps import trees
    >>> tree = trees.DecisionTreeClassifier().fit([[1], [2]], ["a", "b"])
    >>> with TemporaryDirectory() as folder:
    ...     load_model(save_model(tree, Path(folder, "tree.zip"))).predict([[2]]).item()
    'b'
    """
    if isinstance(model, type) or not hasattr(model, "predict"):
        raise TypeError(
            f"save_model takes a fitted model, such as tuning.model; got a "
            f"{type(model).__name__}."
        )
    if isinstance(model, BaseEstimator):
        check_is_fitted(model)
    dump, content = io.BytesIO(), io.BytesIO()
    try:
        joblib.dump({"model": model, "like": _outline(like, model)}, dump)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise ValueError(
            "The model holds something that cannot be saved by name, such as a lambda, "
            f"or a class that was defined again after the fit: {error}"
        ) from None
    record = {"format": _FORMAT, "versions": _versions()}
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr(_RECORD, json.dumps(record, indent=2))
        archive.writestr(_MODEL, dump.getvalue())
    return write_file(path, content.getvalue(), overwrite)


def _outline(table: pd.DataFrame | None, model: Any) -> pd.DataFrame | None:
    """The table's kinds of column, and no values but the labels that ``model`` uses."""
    if table is None:
        return None
    if not isinstance(table, pd.DataFrame):
        raise TypeError(f"like must be a DataFrame; got a {type(table).__name__}.")
    used = list(getattr(model, "feature_names_in_", table.columns))
    columns = {}
    for name, cells in table.items():
        known = cells.dropna()
        if known.empty or (name in used and cells.dtype.kind in "Ob"):
            columns[name] = known.drop_duplicates().reset_index(drop=True)
        elif cells.dtype.kind in "fiu":
            columns[name] = _rough_sizes(known)
        elif cells.dtype.kind in "mM":
            columns[name] = pd.Series([_ANY_DAY])
        else:
            columns[name] = pd.Series(["text"])
    outline = pd.DataFrame(columns)
    outline.attrs = table.attrs
    return outline


def _rough_sizes(numbers: "pd.Series[Any]") -> "pd.Series[float]":
    """A stand-in with about the same median and maximum, and none of the values.

    These tell whether a new file's 95% would have been 0.95 or 95.
    """
    sizes = numbers[numbers != 0].astype(float).abs()
    steps = np.ceil(4 * np.log2([sizes.median(), sizes.median(), sizes.max()]))
    return pd.Series(2 ** (steps / 4)).fillna(0)


def load_model(path: str | PathLike[str], *, any_version: bool = False) -> Any:
    """Read a file that ``save_model`` wrote. **Load only files that you trust.**

    Like any pickle, the file can run code as it loads. One that was saved under another
    release of mlsteps or scikit-learn is refused, since it could predict wrongly in
    silence. Only a version's last number may differ, unless ``any_version`` is set.

    >>> from tempfile import TemporaryDirectory
    >>> from mlsteps import trees
    >>> with TemporaryDirectory() as folder:
    ...     tree = trees.DecisionTreeClassifier(max_depth=2).fit([[1], [2]], [0, 1])
    ...     load_model(save_model(tree, Path(folder, "tree.zip")))
    DecisionTreeClassifier(max_depth=2)
    """
    return load_contents(path, any_version)["model"]


def load_contents(path: str | PathLike[str], any_version: bool) -> dict[str, Any]:
    file = Path(path).expanduser()
    if not file.is_file():
        raise FileNotFoundError(f"There is no file at {file.absolute()}.")
    try:
        with ZipFile(file) as archive:
            record = json.loads(archive.read(_RECORD))
            if record["format"] != _FORMAT:
                raise ValueError(
                    f"{file.name} is in format {record['format']}, and this version of "
                    f"mlsteps reads format {_FORMAT}. Upgrade mlsteps."
                )
            saved, dump = dict(record["versions"]), archive.read(_MODEL)
    except (BadZipFile, zlib.error, KeyError, TypeError, json.JSONDecodeError):
        raise ValueError(
            f"{file.name} was not written by save_model, or is damaged."
        ) from None
    changed = {
        name: f"{name} {saved.get(name)} (here {version})"
        for name, version in _versions().items()
        if str(saved.get(name)).split(".")[:2] != version.split(".")[:2]
    }
    under = f"was saved under {' and '.join(changed.values())}"
    if changed.keys() & _MUST_MATCH and not any_version:
        raise ValueError(
            f"{file.name} {under}. Fit the model again from your notebook, or install "
            "those versions. With any_version=True, check its predictions yourself."
        )
    try:
        return dict(joblib.load(io.BytesIO(dump)))
    except Exception as error:  # Unpickling runs anyone's code, so any error.
        history = f" It {under}." if changed else ""
        raise ValueError(
            f"{file.name} cannot be loaded: {error}.{history} If it holds a class of "
            "your own, run that class's definition first."
        ) from error
