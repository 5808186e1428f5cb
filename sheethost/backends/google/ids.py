"""Ids that follow from keys, so that a tab or a question is addressed without looking it up first.

Running matches depend on these numbers: never change how they are made.
"""

import hashlib
import json
from functools import cache

# Eight hex digits with no leading zero, within a signed 32-bit integer,
# as Forms and Sheets make their own.
_LOWEST, _LIMIT = 0x10000000, 0x80000000


def sheet_id(tab_key: str) -> int:
    return _number("tab", tab_key)


def item_id(page_key: str, field_key: str | None = None) -> str:
    """Without a field, the id of the page's break."""
    return f"{_number('item', page_key, field_key):x}"


def question_id(page_key: str, field_key: str) -> str:
    return f"{_number('question', page_key, field_key):x}"


@cache
def _number(*parts: str | None) -> int:
    digest = hashlib.sha256(json.dumps(parts).encode()).digest()
    return _LOWEST + int.from_bytes(digest[:8]) % (_LIMIT - _LOWEST)
