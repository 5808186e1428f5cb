"""Field masks. A parsed mask maps each name to a deeper mask, or to None for all of it."""

import re
from functools import lru_cache

from .errors import invalid


@lru_cache(maxsize=1024)
def parse(text):
    tokens = re.findall(r"[\w*]+|\S", text)[::-1]
    try:
        mask = _read_list(tokens)
    except (IndexError, ValueError):
        tokens = [text]
    if tokens:
        raise invalid(f"Invalid field selection {text}", "invalidParameter")
    return mask


def _read_list(tokens):
    mask = _read_path(tokens)
    while tokens and tokens[-1] == ",":
        tokens.pop()
        mask = _union(mask, _read_path(tokens))
    return mask


def _read_path(tokens):
    name, deeper = re.sub(r"_([a-z])", lambda found: found[1].upper(), tokens.pop()), None
    if name == "*":
        return None
    if not name.isalnum():
        raise ValueError(name)
    if tokens and tokens[-1] in "./":
        tokens.pop()
        deeper = _read_path(tokens)
    elif tokens and tokens[-1] == "(":
        tokens.pop()
        deeper = _read_list(tokens)
        if tokens.pop() != ")":
            raise ValueError(name)
    return {name: deeper}


def _union(one, other):
    if one is None or other is None:
        return None
    return one | {
        name: _union(one[name], deeper) if name in one else deeper for name, deeper in other.items()
    }


class Finished(dict):
    """A part of a reply that has been masked and checked already."""


def pick(value, mask):
    if mask is None or type(value) is Finished:
        return value
    if isinstance(value, list):
        return [pick(item, mask) for item in value]
    return {name: pick(item, mask[name]) for name, item in value.items() if name in mask}


def merge(old, new, mask):
    """`old` with the masked fields taken from `new`, or cleared where it has none. Changes neither."""
    if mask is None:
        return new
    merged = dict(old)
    for name, deeper in mask.items():
        value = new.get(name)
        if deeper is not None:
            value = merge(old.get(name, {}), value or {}, deeper) or (
                value if value == {} else None
            )
        if value is None:
            merged.pop(name, None)
        else:
            merged[name] = value
    return merged


def without_defaults(value):
    """Google leaves false, zero and empty fields out of its replies."""
    if isinstance(value, list):
        return [without_defaults(item) for item in value]
    if isinstance(value, dict):
        return {name: without_defaults(item) for name, item in value.items() if item or item == {}}
    return value
