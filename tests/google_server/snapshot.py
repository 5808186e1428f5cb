"""The files as plain data, equal for two runs that ended alike whatever their ids and timing."""

import json
from collections import Counter

from . import quick_json
from .form_state import responder_uri
from .grid import letters


def _canonical(value):
    return json.dumps(value, sort_keys=True)


def _tab(tab):
    return {
        "properties": {name: item for name, item in tab.properties.items() if name != "sheetId"},
        "cells": {f"{letters(column)}{row + 1}": cell for (row, column), cell in tab.cells.items()},
        "merges": sorted(tab.merges),
        "dimensions": {
            f"{side} {index}": item for (side, index), item in tab.dimensions.items() if item
        },
    }


def _named(value, names):
    """A copy of plain data, with names in place of ids."""
    text = quick_json.dumps(value)
    for file_id, name in names.items():
        text = text.replace(file_id.encode(), json.dumps(name)[1:-1].encode())
    return quick_json.loads(text)


def _content(file):
    content = file.content
    if file.kind == "spreadsheet":
        return {"properties": content.properties}
    if file.kind != "form":
        return {}
    responses = [
        [sent.get("respondentEmail"), sent.get("answers")] for sent in content.responses.values()
    ]
    return {
        name: getattr(content, name)
        for name in ("info", "items", "settings", "published", "accepting")
    } | {"responses": sorted(responses, key=_canonical)}


def _file(file):
    plain = (
        "name",
        "kind",
        "owner",
        "parent",
        "trashed",
        "writers_can_share",
        "app_properties",
        "extras",
    )
    permissions = sorted(file.permissions, key=_canonical)
    return (
        {name: getattr(file, name) for name in plain}
        | {"permissions": permissions}
        | _content(file)
    )


def _in_order(files):
    names = Counter(file["name"] for file in files)

    def order(file):
        has_twin = names[file["name"]] > 1
        return file["name"], _canonical(file) if has_twin else ""

    return sorted(files, key=order)


class Snapshots:
    """Snapshots share the tabs that have not changed between them, so nothing may change one."""

    def __init__(self):
        self._names, self._last_seen = {}, {}

    def take(self, world):
        names = {}
        for file in world.files.values():
            names[file.id] = f"<{file.name}>"
            if file.kind == "form":
                names[responder_uri(file)] = f"<link to {file.name}>"
        if names != self._names:
            self._names, self._last_seen = names, {}
        files = _named([_file(file) for file in world.files.values()], names)
        for plain, file in zip(files, world.files.values(), strict=True):
            if file.kind == "spreadsheet":
                plain["tabs"] = [self._plain_tab(file, tab) for tab in file.content.tabs]
        return _in_order(files)

    def _plain_tab(self, file, tab):
        seen, plain = self._last_seen.get((file.id, tab.id), (None, None))
        now = dict(tab.properties), tab.cells, tab.merges, tab.dimensions
        if now != seen:
            plain = _named(_tab(tab), self._names)
            self._last_seen[file.id, tab.id] = now, plain
        return plain
