import io
import sys

import nbformat
import pytest
from nbclient import NotebookClient

from rummylab.long_work import progress as module
from rummylab.long_work.progress import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("stream", "patience", "shown"),
    [(Terminal, 0, True), (Terminal, 60, False), (io.StringIO, 0, False)],
)
def test_a_bar_shows_only_for_long_work_on_a_terminal(monkeypatch, stream, patience, shown):
    monkeypatch.setattr(module, "PATIENCE", patience)
    monkeypatch.setattr(sys, "stderr", stream())
    with progress(3, "Scoring") as advance:
        for _ in range(3):
            advance(1)
    assert ("Scoring" in sys.stderr.getvalue()) == shown
    assert "\n" not in sys.stderr.getvalue()


def test_a_bar_leaves_nothing_in_a_saved_notebook_even_when_interrupted():
    source = """
import contextlib
from rummylab.long_work import progress
progress.PATIENCE = 0
with contextlib.suppress(KeyboardInterrupt), progress.progress(3, "Scoring") as advance:
    advance(1)
    raise KeyboardInterrupt
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
    NotebookClient(notebook).execute()
    assert [output.data for output in notebook.cells[0].outputs] == [{}]
