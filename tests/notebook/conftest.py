import shutil

import pytest

from tests.google.conftest import server, waits  # noqa: F401
from tests.hosted import kingmaking_file
from tests.notebook.hosted import InNotebook


@pytest.fixture
def notebook(server, waits, tmp_path, monkeypatch):  # noqa: F811
    """A host with a browser, and no match yet."""
    if not shutil.which("node"):
        pytest.skip("node is not installed")
    return InNotebook(server, tmp_path, monkeypatch)


@pytest.fixture
def hosted(notebook):
    """Kingmaking, titled T, with its form made."""
    return notebook.after_copy_of(_set_up)


def _set_up(notebook):
    notebook.set_up(kingmaking_file(title="T"))
