"""Rates each link as an entry: once by itself, then again beside its rivals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .. import forest
from .features import as_matrix, link_features
from .rivalry import rivalry_features
from .survey import survey_page

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from ..document.tree import Mask, Tree
    from .survey import Survey

_HOPELESS = 0.01


@dataclass(frozen=True, eq=False)
class FirstLook:
    survey: Survey
    features: NDArray[np.float32]
    probability: NDArray[np.float32]


def first_look(tree: Tree) -> FirstLook | None:
    """Return ``None`` for a page with no links. Call it through `Tree.once`."""
    survey = tree.once(survey_page)
    if survey is None:
        return None
    features = as_matrix(link_features(tree, survey))
    return FirstLook(survey, features, forest.load("list_first").probability(features))


def contenders(look: FirstLook) -> Mask:
    """Return the links that deserve the second model's time."""
    hopeful: Mask = look.survey.same_style.max(look.probability) > _HOPELESS * look.probability.max()
    return hopeful


def second_features(tree: Tree, look: FirstLook) -> NDArray[np.float32]:
    return np.vstack((look.features, as_matrix(rivalry_features(tree, look.survey, look.probability))))


def entry_probabilities(tree: Tree) -> NDArray[np.float32]:
    """Return each link's chance of being an entry. Call it through `Tree.once`."""
    look = tree.once(first_look)
    if look is None:
        return np.zeros(0, np.float32)
    return second_look(tree, look, forest.load("list_second"))


def second_look(tree: Tree, look: FirstLook, model: forest.Forest) -> NDArray[np.float32]:
    probability, hopeful = look.probability.copy(), contenders(look)
    rivalry = as_matrix(rivalry_features(tree, look.survey, look.probability))
    probability[hopeful] = forest.sigmoid(model.score(look.features, rivalry, only=np.flatnonzero(hopeful)))
    return probability
