"""Put a model's answers beside the rows of a new table."""

from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from mlsteps.evaluation import require_columns
from mlsteps.tables import Conventions, read_table
from mlsteps.workflow._saving import load_contents


def predict_table(model: Any, table: pd.DataFrame) -> pd.DataFrame:
    """``table``, with the prediction and each class's probability in front.

    A model of two classes that has no probabilities, such as an SVM, gives its score.
    The model's columns are found by name, in any order. The others, such as an
    identifier, are carried along, and no row is dropped or moved. A model that was
    fitted without names takes all the columns, in their order.

    >>> from mlsteps import trees
    >>> X = pd.DataFrame({"weight": [1, 5]})
    >>> tree = trees.DecisionTreeClassifier().fit(X, ["no", "yes"])
    >>> predict_table(tree, pd.DataFrame({"melon": ["007"], "weight": [4]}))
      prediction  P(no)  P(yes) melon  weight
    0        yes    0.0     1.0   007       4
    """
    if not isinstance(table, pd.DataFrame):
        raise TypeError(
            "predict_table takes a DataFrame, such as tables.read_table returns; got a "
            f"{type(table).__name__}."
        )
    needed = list(getattr(model, "feature_names_in_", table.columns))
    X = table[require_columns("The model", needed, table)]
    answers: dict[Any, Any] = {"prediction": np.asarray(model.predict(X))}
    if hasattr(model, "predict_proba"):
        classes = getattr(model, "classes_", None)  # A mixture numbers its components.
        chances = pd.DataFrame(np.asarray(model.predict_proba(X)), columns=classes)
        answers.update({f"P({label})": p.to_numpy() for label, p in chances.items()})
    elif (
        hasattr(model, "decision_function") and len(getattr(model, "classes_", ())) == 2
    ):
        answers[f"score({model.classes_[1]})"] = np.asarray(model.decision_function(X))
    while table.columns.isin(list(answers)).any():
        answers = {f"new {name}": values for name, values in answers.items()}
    return pd.DataFrame({**answers, **dict(table.items())}, index=table.index)


def predict_file(
    saved: str | PathLike[str],
    path: str | PathLike[str],
    *,
    any_version: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """``predict_table`` for the model in the file ``saved``, and the table in ``path``.

    The table is read like the one that was saved with the model, and ``options`` go to
    ``read_table``. A column that the model does not use stays as written, unless it
    plainly holds numbers, dates or truth values. The cautions of ``load_model`` apply.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from mlsteps import trees, workflow
    >>> X = pd.DataFrame({"room": ["12", "12b"]})
    >>> tree = trees.DecisionTreeRegressor().fit(X, [80, 95])
    >>> with TemporaryDirectory() as folder:
    ...     saved = workflow.save_model(tree, Path(folder, "rents.zip"), like=X)
    ...     _ = Path(folder, "new.csv").write_text("guest,room\\nAda,12\\n")
    ...     predict_file(saved, Path(folder, "new.csv"))
       prediction room guest
    0        80.0   12   Ada
    """
    contents = load_contents(saved, any_version)
    model, like = contents["model"], contents["like"]
    like = pd.DataFrame() if like is None else like
    if hasattr(model, "feature_names_in_"):
        replace(Conventions.of(like), needed=[*model.feature_names_in_]).attach(like)
    return predict_table(model, read_table(path, **{"like": like, **options}))
