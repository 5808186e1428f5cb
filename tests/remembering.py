"""Pure functions that tests call with the same arguments again and again. Each result is made once."""

import json
from functools import lru_cache

from sheethost.backends import local
from sheethost.backends.google.journal_copy import mirror_rows
from sheethost.backends.google.sheets import drawing
from sheethost.hosting.folder import settings_file
from sheethost.hosting.journal import store
from tests.workbooks import remembered_bytes

_with_values = settings_file._with_values


@lru_cache(maxsize=256)
def _settings_text(text, values):
    return _with_values(text, json.loads(values))


def remember_results(patch):
    patch.setattr(local, "workbook_bytes", remembered_bytes)
    patch.setattr(
        settings_file, "_with_values", lambda text, values: _settings_text(text, json.dumps(values))
    )
    for module, name in [(drawing, "tab_requests"), (store, "parsed"), (mirror_rows, "_unpacked")]:
        patch.setattr(module, name, lru_cache(maxsize=512)(getattr(module, name)))
