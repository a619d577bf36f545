"""Decision trees for classes and for numbers, on tables as they come."""

# To follow a fit, read _growing (the loop), _splitter (the best test at one node) and
# _criteria (the impurities). _sample keeps the rows sorted, and partitions them.
# The names imported "as" themselves serve other packages.
from mlsteps.trees._criteria import (
    classification_error,
    entropy,
    gain,
    gain_ratio,
    gini,
    split_information,
)
from mlsteps.trees._estimators import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    candidate_splits,
)
from mlsteps.trees._growing import GROWTH_CONSTRAINTS as GROWTH_CONSTRAINTS
from mlsteps.trees._growing import Grower as Grower
from mlsteps.trees._growing import GrowthStep
from mlsteps.trees._inputs import training_sample as training_sample
from mlsteps.trees._inputs import validation_sample as validation_sample
from mlsteps.trees._node import Node, Split
from mlsteps.trees._node import format_weight as format_weight
from mlsteps.trees._pruning import PruningStep
from mlsteps.trees._sample import SLACK as SLACK
from mlsteps.trees._sample import Sample as Sample
from mlsteps.trees._sample import Statistics as Statistics
from mlsteps.trees._sample import Sweep as Sweep
from mlsteps.trees._sample import leave_too_few as leave_too_few
from mlsteps.trees._splitter import Splitter as Splitter
from mlsteps.trees._splitter import many_valued as many_valued
from mlsteps.trees._tree import Tree
from mlsteps.trees._tree import feature_importances as feature_importances

__all__ = [
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GrowthStep",
    "Node",
    "PruningStep",
    "Split",
    "Tree",
    "candidate_splits",
    "classification_error",
    "entropy",
    "gain",
    "gain_ratio",
    "gini",
    "split_information",
]
