"""A hand of gin, by key, drag and click, in Firefox and in Notebook 7.

Each test leaves a picture of the result in its temporary folder.
"""

import os
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

import rummylab as rl
from tests.browser.firefox import NO_FIREFOX, find_firefox, start_firefox
from tests.browser.lab import PATIENCE, fetch, write_notebook
from tests.browser.player import Player

pytestmark = pytest.mark.browser

CELL = """import rummylab as rl
hands = {"You": "Ks Kc Kd 5s 6s 7s 9c Tc 2d Qh", "Ben": "8s 2c 3c 4c Ah 3h 5h Jd Qd 5d"}
ben = lambda view: {"draw": "draw", "play": "discard 8h"}.get(view.decision, view.decision)
game = rl.position("gin", hands, stock="4h 8h Jc")
rl.play(game, bots=ben, pace=0, file="hand.jsonl")"""
KERNEL_READY = """() => {
    const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
    return kernel?.connectionStatus === "connected" && kernel.status === "idle"
        && !document.getElementById("jupyterlab-splash");
}"""
REVISION = """() => {
    const board = document.querySelector(".rl-board");
    return board?.dataset.busy === "false" ? Number(board.dataset.revision) : 0;
}"""


@pytest.fixture
def path(lab, tmp_path):
    """A notebook that holds the cell, on the server that all the browser tests share."""
    path = lab.root / tmp_path.name / "hand.ipynb"
    path.parent.mkdir()
    write_notebook(path, [CELL])
    yield path
    for session in fetch(f"{lab.url}api/sessions", lab.token):
        if session["path"].startswith(f"{tmp_path.name}/"):
            fetch(f"{lab.url}api/sessions/{session['id']}", lab.token, "DELETE")


def harmful(errors):
    """On a busy machine anywidget raises the first. Notebook raises the others as it starts."""
    harmless = ("Failed to initialize model", "(reading 'schema')", "'filebrowser:open-path'")
    return [error for error in errors if not any(words in error for words in harmless)]


def check_the_saved_hand(path):
    log = rl.read_log(path.with_name("hand.jsonl"))
    mine = log.moves.query("player == 'You' and hand == 1")
    assert list(mine["action"]) == ["draw", "discard", "draw", "knock"]
    assert list(mine["cards"][:3]) == ["4h", "4h", "Jc"]
    assert log.hands.query("won")[["player", "ending"]].to_numpy().tolist() == [["You", "knock"]]


def test_a_hand_is_played_in_firefox(lab, path, tmp_path):
    if not find_firefox():
        in_ci = os.environ.get("CI", "").lower() in ("true", "1")
        (pytest.fail if in_ci else pytest.skip)(NO_FIREFOX)

    def card(name):
        return f'.rl-hand [data-card="{int(rl.Card(name))}"]'

    with start_firefox(tmp_path) as tab:

        @contextmanager
        def answered():
            before = tab.wait_for(REVISION)
            yield
            tab.wait_for(f"before => ({REVISION})() > before", before)

        folder = path.parent.name
        tab.go(f"{lab.url}lab/workspaces/{folder}/tree/{folder}/{path.name}?token={lab.token}")
        tab.wait_for(KERNEL_READY)
        tab.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells'); }")
        with answered():
            tab.click('[data-target="stock"]')
        with answered():
            tab.drag(card("4h"), '[data-target^="discards:"]')
        with answered():
            tab.press("d")
        for selector in (".rl-do-auto", card("Qh"), ".rl-do-knock"):
            with answered():
                tab.click(selector)
        headline = tab.wait_for("() => document.querySelector('.rl-headline')?.innerText")
        tab.screenshot(tmp_path / "firefox.png")
        assert "You knocked" in headline
        assert harmful(tab.errors) == []
    check_the_saved_hand(path)


@pytest.mark.flaky(reruns=2)  # on a busy machine, the cell now and then shows no table
def test_a_hand_is_played_in_notebook_7(lab, path, tmp_path):
    with lab.browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        context.set_default_timeout(PATIENCE * 1000 / 3)
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(f"{lab.url}notebooks/{path.parent.name}/{path.name}?token={lab.token}")
        page.locator('[data-notebook="notebooks"] [data-status="idle"]').wait_for(state="attached")
        page.locator(".jp-CodeCell .cm-content").click()
        page.keyboard.press("Control+Enter")
        player = Player(SimpleNamespace(page=page))
        player.click("stock")
        player.drag(player.card("4h"), player.board.locator('[data-target^="discards:"]').last)
        player.type("d")
        player.press("auto")
        player.select("Qh")
        player.press("knock")
        headline = player.text("headline")
        page.screenshot(path=tmp_path / "notebook-7.png")
        assert "You knocked" in headline
        assert harmful(errors) == []
    check_the_saved_hand(path)
