"""Copies that a game's code may change without touching the original."""

import pickle
from copy import deepcopy
from typing import TypeVar

T = TypeVar("T")


def own_copy(value: T) -> T:
    """Like `deepcopy`, and several times quicker for all that can be pickled."""
    try:
        copy: T = pickle.loads(pickle.dumps(value))
    except Exception:
        # A game's state may hold anything, such as a lambda.
        return deepcopy(value)
    return copy
