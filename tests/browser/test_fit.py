"""Everything needed for a move is in view at once, on a laptop and on a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.player import show_table

pytestmark = pytest.mark.browser

LAPTOP, PHONE = (1366, 680), (390, 720)
SET_UP = """import rummylab as rl
from rummylab.analysis.moves.weighing import BUDGETS
for ending, (_, aim) in BUDGETS.items():
    BUDGETS[ending] = 40, aim  # the figures do not matter here
NAMES = ["You", "Alexandra", "Benedict", "Christopher", "Dev", "Evangeline", "Farid", "Grace"]

def largest():
    '''Eight seats, of which seven have melded thirteen cards, and a hand of twenty.'''
    runs = [" ".join(rank + suit for rank in "3456789") for suit in "cdhscdh"]
    sets = [f"{a}c {a}d {a}h / {b}s {b}h {b}d" for a, b in zip("TQAJKTQ", "JKTQAJK")]
    melds = ["", *(f"{run} / {pair}" for run, pair in zip(runs, sets))]
    rules = rl.variant("ten-step", packs=5)
    return rl.position(rules, [20] + [2] * 7, players=NAMES, step=6, melds=melds, phase="play")

def followed(name, seats, lines):
    game = rl.Game(name, NAMES[:seats], seed=1)
    while not game.results:
        game.play(rl.bots.simple(game.view()))
    mine = rl.follow(file=f"{name}-{seats}.jsonl")
    mine.retype(game.log.lines("You", hand=1).splitlines()[:lines])
    return mine
"""
#: Whatever a finger would miss, with its width and what the finger would meet instead.
OUT_OF_REACH = """(frame, [selector, least]) => {
    frame.scrollIntoView({ block: "center" });
    const nodes = [...frame.querySelectorAll(selector)];
    const missed = nodes.flatMap(node => {
        const { left, right, top, bottom, width } = node.getBoundingClientRect();
        const tall = node.matches(".rl-notice, .rl-prompt") ? 14 : bottom - top;
        const points = [[left + 4, top + 5], [left + 4, top + tall - 5], [right - 6, top + 9]];
        const holder = node.closest(".rl-words, .rl-fan") ?? node;
        const over = points.map(at => document.elementFromPoint(...at))
            .filter(hit => !holder.contains(hit)).map(hit => hit?.outerHTML.slice(0, 160));
        return width < least || over.length ? [[node.outerHTML.slice(0, 160), width, over[0]]] : [];
    });
    return nodes.length ? missed : [`no ${selector}`];
}"""
#: Whatever sticks out of the frame, or is wider than the box that shows it.
CUT_OFF = """(frame, selector) => {
    const edge = frame.getBoundingClientRect();
    const nodes = [...frame.querySelectorAll(selector)].filter(node => node.offsetWidth);
    const cut = nodes.filter(node => {
        const box = node.getBoundingClientRect();
        const clipped = !node.matches("input, select") && node.scrollWidth > node.clientWidth + 1;
        return box.left < edge.left || box.right > edge.right || clipped;
    });
    return nodes.length ? cut.map(node => node.outerHTML.slice(0, 200)) : ["nothing to measure"];
}"""
NEEDED = ".rl-piles .rl-card, .rl-foot button, .rl-quick button"


@pytest.fixture(scope="module")
def notebook(lab):
    with lab.open([""], touch=True) as opened:
        opened.execute(SET_UP)
        yield opened


@pytest.fixture
def phone(notebook):
    notebook.resize(*PHONE)
    return notebook


def out_of_reach(player, selector, least=0):
    player.come_to_rest()
    return player.frame.evaluate(OUT_OF_REACH, [selector, least])


def check_fit(notebook, player, *, also="", on_a_laptop=""):
    """Gives the frame's height at each size, and leaves the window as a phone's."""
    heights = []
    for size in (LAPTOP, PHONE):
        notebook.resize(*size)
        needed = [NEEDED, also, on_a_laptop * (size == LAPTOP)]
        for selector in filter(None, needed):
            assert out_of_reach(player, selector) == [], size
        assert out_of_reach(player, ".rl-hand .rl-card", 25 if size == PHONE else 21) == [], size
        heights.append(player.frame.bounding_box()["height"])
        assert (
            heights[-1]
            <= notebook.page.locator(".jp-NotebookPanel-notebook").bounding_box()["height"]
        )
    return heights


def test_the_smallest_table_fits_and_keeps_its_height_through_a_hand(notebook):
    hands = "['Ks Kc Kd 5s 6s 7s 9c Tc 2d Qh', None], stock='Jc'"
    player = show_table(notebook, f"rl.play(rl.position('gin', {hands}), pace=0)")
    heights = check_fit(notebook, player, also=".rl-prompt")
    player.click("stock")
    player.press("hint")
    assert check_fit(notebook, player, also=".rl-notice") == heights
    player.select("Qh")
    player.press("knock")
    assert "knock" in player.text("headline") and out_of_reach(player, ".rl-actions button") == []
    assert player.frame.bounding_box()["height"] == heights[1]


def test_the_largest_table_fits_with_its_melds_a_tap_away_on_a_phone(notebook):
    player = show_table(notebook, "rl.play(largest())")
    player.press("auto", "hint")
    check_fit(notebook, player, also=".rl-notice, .rl-name", on_a_laptop=".rl-meld .rl-card")
    player.board.locator(".rl-spreader").tap()
    assert out_of_reach(player, '[data-seat="1"] .rl-meld .rl-card, .rl-hand .rl-card') == []


@pytest.mark.parametrize(
    "position",
    [
        "'ten-step', [14, 3, 4], step=2, phase='play', "
        "melds=['', '3c 4c 5c 6c 7c / Kc Kd Kh', '3d 4d 5d 6d / 9c 9d X']",
        "'500', [13, 3], melds=['7c 7d 7h', '3s 4s 5s'], "
        "discards='2c 3c 4c 5c 6c 8c 9c Tc Jc Qc Kc 2d 3d 4d 5d 6d'",
    ],
)
def test_a_middling_table_shows_its_melds_on_a_phone_too(notebook, position):
    player = show_table(notebook, f"rl.play(rl.position({position}))")
    check_fit(notebook, player, also=".rl-meld .rl-card")


@pytest.mark.parametrize("match", ["'gin', 2, 8", "'ten-step', 8, 36"])
def test_a_followed_match_fits_with_its_pack_and_its_advice(notebook, match):
    player = show_table(notebook, f"followed({match})")
    expect(player.frame.locator(".rl-weighed").first).to_be_attached()
    advice = ".rl-lead, .rl-choices > .rl-weighed:first-of-type, .rl-steps button"
    check_fit(notebook, player, also=".rl-prompt", on_a_laptop=advice)
    assert out_of_reach(player, ".rl-pick:not([hidden]), .rl-typed", 20) == []
    player.board.locator(".rl-handle").tap()
    assert out_of_reach(player, f"{advice}, .rl-tools button") == []


@pytest.mark.parametrize("match", ["'gin', 2, 8", "'ten-step', 4, 12"])
def test_the_editor_shows_whole_names_and_its_whole_prompt(notebook, match):
    notebook.resize(*LAPTOP)
    player = show_table(notebook, f"followed({match})")
    player.press("position")
    for size in (LAPTOP, PHONE):
        notebook.resize(*size)
        player.come_to_rest()
        assert player.frame.evaluate(CUT_OFF, ".rl-name") == []
        prompt, buttons = (
            player.frame.locator(part).bounding_box() for part in (".rl-prompt", ".rl-actions")
        )
        assert prompt["y"] + prompt["height"] <= buttons["y"]


@pytest.mark.parametrize("board", ["rl.play(largest())", "followed('ten-step', 6, 36)"])
def test_a_large_table_fits_beside_the_file_browser_too(notebook, board):
    notebook.resize(*LAPTOP)
    notebook.page.evaluate("jupyterapp.shell.expandLeft()")
    try:
        player = show_table(notebook, board)
        assert player.frame.bounding_box()["width"] < 1000
        assert out_of_reach(player, f"{NEEDED}, .rl-felt .rl-card:not(.rl-backs *)") == []
    finally:
        notebook.page.evaluate("jupyterapp.shell.collapseLeft()")


def test_a_walkthroughs_task_and_buttons_are_in_view_under_its_code(notebook):
    notebook.resize(1366, 768)
    show_table(notebook, "rl.course.walkthrough('start/first-turn')")
    parts = (".jp-NotebookPanel-notebook", ".jp-Cell", ".rl-notice", ".rl-actions")
    pane, cell, task, buttons = (notebook.page.locator(p).first.bounding_box() for p in parts)
    assert cell["height"] <= pane["height"]
    assert 0 <= buttons["y"] - task["y"] - task["height"] < 15


def test_more_rows_of_buttons_on_a_phone_cover_no_advice_and_move_no_card(phone):
    position = "'500', ['2c 8d 8h 9d 9h Td Th Jd Jh', 3], discards='8c 9c Tc Jc'"
    player = show_table(phone, f"rl.play(rl.position({position}))")
    places = []
    for key in ("h", "Escape"):
        player.board.focus()
        player.type(key)
        player.come_to_rest()
        parts = (".rl-felt", ".rl-hand", ".rl-words", ".rl-actions")
        felt, hand, words, buttons = (player.frame.locator(p).bounding_box() for p in parts)
        assert buttons["height"] > 60 and words["y"] + words["height"] <= buttons["y"] + 0.5
        assert out_of_reach(player, ".rl-foot button") == []
        places.append((hand["y"] - felt["y"], felt["height"]))
    player.press("draw")
    felt, hand = (player.frame.locator(p).bounding_box() for p in parts[:2])
    assert places == [(hand["y"] - felt["y"], felt["height"])] * 2


def test_full_screen_fills_the_screen_and_comes_back(notebook):
    player = show_table(notebook, "rl.play('gin', seed=1, pace=0)")
    before = player.frame.bounding_box()["height"]
    player.press("full")
    notebook.page.wait_for_function("document.fullscreenElement?.offsetHeight === innerHeight")
    assert player.frame.bounding_box()["height"] > before
    player.press("full")
    notebook.page.wait_for_function("!document.fullscreenElement")


def test_the_set_up_fields_fit_a_phone(phone):
    player = show_table(phone, "rl.play(players=['Asha', 'Ben'], bots=2)")
    player.button("house-rules").click()
    expect(player.frame.locator(".rl-setting-target")).to_be_visible()
    parts = (
        ".rl-cover :is(button, input, select), .rl-banner, .rl-seat-row, .rl-settings, .rl-setting"
    )
    assert player.frame.evaluate(CUT_OFF, parts) == []


def test_a_questions_answers_fit_a_phone(phone):
    melds = (
        "['9c 9d 9s / 3s 4s 5s 6s 7s 8s 2c Ts Js Qs', '3h 4h 5h 6h 7h 8h 9h Th Jh Qh / Kc Kd Ks']"
    )
    game = f"rl.position('ten-step', ['X 4d 8c', 3], melds={melds}, step=8, phase='play')"
    player = show_table(phone, f"rl.play({game})")
    player.select("X")
    player.press("lay")
    assert player.frame.evaluate(CUT_OFF, ".rl-actions button") == []


def test_an_exercises_long_choices_do_not_overlap_on_a_phone(phone):
    choices = [f"The {pile}, since that is where the best card lies" for pile in ("stock", "pile")]
    show_table(
        phone,
        "from rummylab.course.answer_box import AnswerBox\n"
        "from rummylab.course.exercise_widget import Exercise, Note\n"
        f"exercise = Exercise('Which?', Note, 'a', 'b', 'Look.', Note('So.'), choices={choices})\n"
        "display(AnswerBox(exercise), rl.play('gin'))",
    )
    labels = phone.page.locator(".rl-exercise .widget-radio-box label")
    expect(labels).to_have_count(2)
    assert labels.evaluate_all("all => all.every(one => one.scrollHeight <= one.clientHeight + 1)")


def test_every_players_scores_fit_a_phone(phone):
    names = ["Alexandra", "Benedict", "Christopher", "Dominique", "Evangeline", "Frederick"]
    position = f"players={names}, totals={[-120] * 6}, phase='play'"
    player = show_table(phone, f"rl.play(rl.position('500', ['7c'], {position}))")
    player.board.locator(".rl-handle").tap()
    player.press("scores")
    assert (
        player.frame.evaluate(CUT_OFF, ".rl-sheet-scroll, .rl-sheet :is(td, th), .rl-total") == []
    )
    player.type("e")
    player.discard("7c")
    assert player.frame.evaluate(CUT_OFF, ".rl-sheet-scroll, .rl-sheet td, .rl-account") == []
