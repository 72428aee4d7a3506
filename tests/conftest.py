import sys

import pytest

from tests.support import offline  # noqa: F401
from tests.support.corpora import CORPORA


@pytest.fixture
def corpora():
    if not CORPORA.is_dir():
        pytest.skip("the corpora are not here; see docs/development.md")
    return CORPORA


@pytest.fixture
def text_addon():
    from tests.support import canvas  # noqa: F401  (the web engine must load first)

    return pytest.importorskip("orangecontrib.text")


@pytest.fixture(autouse=True, scope="session")
def locked_tables():
    """As on the canvas, writing into an input table is an error."""
    from Orange.data import Table

    Table.LOCKING = True


@pytest.fixture
def slot_errors(monkeypatch):
    """Qt hands exceptions in slots to sys.excepthook, where pytest would miss them."""
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda _type, error, _trace: errors.append(error))
    yield errors
    if errors:
        raise errors[0]


@pytest.fixture
def flow(slot_errors):
    from tests.support.canvas import Workflow

    with Workflow() as workflow:
        yield workflow
