"""How good is a model? Measures, baselines, resampling and significance tests.

Every measure takes the truth first and the predictions second, and pairs them by
position, whatever their pandas index. Whatever takes ``X`` and ``y`` refuses a pair
whose indexes are out of step.
"""

from mlsteps.evaluation._baselines import DummyClassifier, DummyRegressor
from mlsteps.evaluation._bias_variance import (
    Decomposition,
    bias_variance,
    bootstrap_bias_variance,
    decompose_error,
)
from mlsteps.evaluation._compare import Ranking, compare, compare_pair
from mlsteps.evaluation._final_test import FinalScore, final_test
from mlsteps.evaluation._inputs import column_of as column_of
from mlsteps.evaluation._inputs import require_columns as require_columns
from mlsteps.evaluation._inspection import (
    column_importances,
    partial_dependence,
    worst_mistakes,
)
from mlsteps.evaluation._leaks import is_named_as_identifier as is_named_as_identifier
from mlsteps.evaluation._leaks import words_in as words_in
from mlsteps.evaluation._learning_curves import LearningCurve, learning_curve
from mlsteps.evaluation._metrics import (
    accuracy_score,
    confusion_matrix,
    error_rate,
    f1_score,
    mean_absolute_error,
    mean_squared_error,
    precision_score,
    recall_score,
    roc_auc_score,
    roc_curve,
)
from mlsteps.evaluation._penalties import (
    aic,
    bic,
    description_length,
    error_upper_bound,
    pessimistic_error,
)
from mlsteps.evaluation._penalties import c45_bound as c45_bound
from mlsteps.evaluation._problem import Problem as Problem
from mlsteps.evaluation._problem import predicts_classes as predicts_classes
from mlsteps.evaluation._report import Sentence as Sentence
from mlsteps.evaluation._resampling import (
    BootstrapEstimate,
    Estimate,
    bootstrap_632,
    cross_validate,
    holdout,
)
from mlsteps.evaluation._scoring import Metric as Metric
from mlsteps.evaluation._significance import (
    Comparison,
    Correction,
    Interval,
    best_of_k_chance,
    corrected_t_test,
    five_by_two_t_test,
    holm_correction,
    mcnemar_from_counts,
    mcnemar_test,
    paired_t_test,
    two_model_test,
    wilson_interval,
)
from mlsteps.evaluation._splitters import (
    KFold,
    LeaveOneOut,
    RepeatedKFold,
    RepeatedStratifiedKFold,
    ShuffleSplit,
    StratifiedKFold,
    StratifiedShuffleSplit,
    TimeSeriesSplit,
    train_test_split,
)
from mlsteps.evaluation._splitters import draw_groups as draw_groups
from mlsteps.evaluation._tuning import Tuning, tune

__all__ = [
    "BootstrapEstimate",
    "Comparison",
    "Correction",
    "Decomposition",
    "DummyClassifier",
    "DummyRegressor",
    "Estimate",
    "FinalScore",
    "Interval",
    "KFold",
    "LearningCurve",
    "LeaveOneOut",
    "Ranking",
    "RepeatedKFold",
    "RepeatedStratifiedKFold",
    "ShuffleSplit",
    "StratifiedKFold",
    "StratifiedShuffleSplit",
    "TimeSeriesSplit",
    "Tuning",
    "accuracy_score",
    "aic",
    "best_of_k_chance",
    "bias_variance",
    "bic",
    "bootstrap_632",
    "bootstrap_bias_variance",
    "column_importances",
    "compare",
    "compare_pair",
    "confusion_matrix",
    "corrected_t_test",
    "cross_validate",
    "decompose_error",
    "description_length",
    "error_rate",
    "error_upper_bound",
    "f1_score",
    "final_test",
    "five_by_two_t_test",
    "holdout",
    "holm_correction",
    "learning_curve",
    "mcnemar_from_counts",
    "mcnemar_test",
    "mean_absolute_error",
    "mean_squared_error",
    "paired_t_test",
    "partial_dependence",
    "pessimistic_error",
    "precision_score",
    "recall_score",
    "roc_auc_score",
    "roc_curve",
    "train_test_split",
    "tune",
    "two_model_test",
    "wilson_interval",
    "worst_mistakes",
]
