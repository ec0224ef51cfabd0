"""Machine code is ready at once, and is never stale."""

import ast
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from rummylab import machine_code
from rummylab.machine_code import loading
from rummylab.optimiser.compiled import dealing

DEAL = "import rummylab as rl; print(rl.deal_hands('gin', 1, seed=1).tolist())"


@pytest.fixture
def copy(tmp_path):
    """A package of its own, in which the build takes only the dealing."""
    skipped = shutil.ignore_patterns("__pycache__", "*.o", "ui", "course")
    shutil.copytree(loading.PACKAGE, tmp_path / "rummylab", ignore=skipped)
    edit(tmp_path / "rummylab/machine_code/building.py", "loading.sources()", "DEALING")
    only = 'DEALING = [loading.PACKAGE / "optimiser/compiled/dealing.py"]\nWORD ='
    edit(tmp_path / "rummylab/machine_code/building.py", "WORD =", only)
    edit(tmp_path / "rummylab/machine_code/building.py", "    program, dispatchers =", KEEP)
    return tmp_path


KEEP = """    for each in [f for f in FUNCTIONS if not f.__module__.endswith("dealing")]:
        del FUNCTIONS[each]
    ENTRIES[:] = [f for f in ENTRIES if f in FUNCTIONS]
    program, dispatchers ="""


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))


def run(script, folder=None, **environment):
    options = {"cwd": folder, "env": os.environ | environment, "capture_output": True, "text": True}
    return subprocess.run([sys.executable, "-c", script], check=False, **options)


def test_an_analysis_neither_compiles_nor_imports_numba():
    script = "import sys, rummylab as rl; rl.analyse(rl.Game('gin', seed=1), playouts=50)"
    done = run(f"{script}; rl.score_hands(['As 2s 3s'], 'gin'); print('numba' in sys.modules)")
    assert (done.stdout, done.stderr) == ("False\n", "")


def test_changed_source_is_built_again_once_and_the_old_code_goes(copy):
    first = run(DEAL, copy)
    assert first.stdout == run(DEAL).stdout and "Compiling" in first.stderr
    edit(copy / "rummylab/optimiser/compiled/dealing.py", "top] = pack[top]\n\n", "top] = 7\n\n")
    # A folder that cannot be written, which even root cannot get round.
    read_only = f"import os; os.access = lambda *_: False; {DEAL}"
    cache = {"XDG_CACHE_HOME": str(copy / "cache")}
    assert run(read_only, copy, **cache).stdout == f"{[[7] * 10]}\n"
    assert run(read_only, copy, **cache).stderr == ""
    assert len(list(copy.glob("cache/**/*.o"))) == 1
    assert run(DEAL, copy).stdout == f"{[[7] * 10]}\n"
    assert len(list(copy.glob("rummylab/**/*.o"))) == 1


def test_source_that_changes_under_a_running_kernel_is_not_run(monkeypatch):
    monkeypatch.setattr(loading, "EDITION", "another")
    with pytest.raises(ValueError, match="Restart the kernel"):
        loading.entry("rummylab_playouts_hands_run")


def test_compiled_code_reads_nothing_from_a_file_that_the_digest_leaves_out():
    def module(file):
        return ".".join(file.relative_to(loading.PACKAGE.parent).with_suffix("").parts)

    files = [*loading.sources(), *(loading.PACKAGE / name for name in loading.SHARED)]
    known = {"rummylab.machine_code", *map(module, files)}
    for file in loading.sources():
        tree = ast.parse(file.read_text())
        foreign = {
            name.name
            for node in tree.body
            if isinstance(node, ast.ImportFrom) and node.module.startswith("rummylab")
            for name in node.names
            if not {node.module, f"{node.module}.{name.name}"} & known
        }
        for node in tree.body:
            marks = set(map(ast.unparse, getattr(node, "decorator_list", ())))
            if marks & {"compiled", "inner", "inlined"}:
                assert not foreign & {getattr(each, "id", "") for each in ast.walk(node)}, file


@pytest.mark.parametrize(
    "hands", [np.zeros((2, 3), np.int64), np.zeros(3, np.uint8), np.zeros((2, 6), np.uint8)[:, ::2]]
)
def test_an_array_of_another_type_or_layout_is_refused(hands):
    with pytest.raises(TypeError, match="cannot take"):
        dealing.first_misdeal(hands, np.ones(53, np.int64))


@pytest.mark.skipif(not loading.this_machine().checks_bounds, reason="needs RUMMYLAB_CHECK_BOUNDS")
def test_the_checked_build_refuses_an_index_out_of_bounds():
    with pytest.raises(IndexError):
        dealing.first_misdeal(np.full((1, 1), 60, np.uint8), np.ones(53, np.int64))


@pytest.mark.parametrize(("number", "bits"), [(0, (0, 64, -1)), (40, (2, 3, 5)), (-2, (63, 1, 63))])
def test_the_python_of_each_instruction_says_what_it_does(number, bits):
    instructions = machine_code.count_bits, machine_code.lowest_bit, machine_code.highest_bit
    assert tuple(each(number) for each in instructions) == bits
