"""Settings shared by the tests, the lessons and the examples in the docs."""

import gc
import os
import sys

import pytest

from rummylab.machine_code.loading import object_file

#: The longest files go first, so that the workers finish together.
LONGEST = ("tests/browser/", "notebooks/", "tests/course/", "tests/bots/", "docs/")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    """Where Python may write no bytecode beside the sources, as in many containers, keep it apart.

    Or else each of the many kernels would spend seconds compiling IPython and pandas afresh.
    """
    if os.environ.pop("PYTHONDONTWRITEBYTECODE", None):
        folder = str(config.rootpath / ".pytest_cache" / "bytecode")
        sys.pycache_prefix = os.environ.setdefault("PYTHONPYCACHEPREFIX", folder)
        sys.dont_write_bytecode = False


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """The whole suite is shared among the cores. A few named files start sooner with no workers."""
    return 0 if config.args_source == pytest.Config.ArgsSource.ARGS else None


def pytest_sessionstart():
    """If the source has changed, compile it here and not in the middle of a lesson."""
    object_file()


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.nodeid.startswith(LONGEST))


def pytest_collection_finish():
    """The tests make millions of small objects, and sweeping them less often saves time."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def _examples_write_to_a_temporary_folder(request, monkeypatch):
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
