import csv
import re
from random import Random

import pytest
from bs4 import BeautifulSoup

import rummylab as rl
from rummylab.rules.sheet import sheet
from rummylab.rules.variants import RECIPES
from tests.effort import EFFORT
from tests.engine.test_random_play import house_rules
from tests.records.spreadsheets.sheets import workbook

NAMES = ["Asha", "Ben", "Chloë", "Grandma Jo", "Eli", "Fay", "Gus", "Hal"]
TICKS = [str, "x".__mul__, "✓ ".__mul__, "|".__mul__, lambda n: "☑" * n + "☐" * (3 - n)]


def card(folder, rules, players=None):
    rules.save(folder / "card.html", players)
    return BeautifulSoup((folder / "card.html").read_text(encoding="utf-8"), "html.parser")


def grid(page):
    return [[cell.text for cell in row.find_all(["th", "td"])] for row in page.find_all("tr")]


def typed_up(folder, rows, excel):
    if excel:
        cells = [[int(c) if re.fullmatch(r"-?\d+", str(c)) else c for c in row] for row in rows]
        return workbook(folder, Friday=cells)
    with (folder / "typed.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    return folder / "typed.csv"


@pytest.mark.parametrize("name", [*rl.VARIANTS, *RECIPES])
def test_the_card_has_the_sheets_own_rules_but_none_that_is_for_the_screen(tmp_path, name):
    rules = rl.variant(name)
    page = card(tmp_path, rules)
    for rule in sheet(rules):
        if rule.section != "The contracts":
            assert (rule.text in page.text) == (rule.section != "On the screen")
    assert not re.search(r"\b[SR]\d|500 turns|deviation|rummylab", page.text)
    assert all(contract.label.capitalize() in page.text for contract in rules.contracts)


@pytest.mark.parametrize("rules", [*rl.VARIANTS.values(), *map(house_rules, range(6 * EFFORT))])
def test_the_cards_drawn_for_a_contract_make_it(tmp_path, rules):
    figures = card(tmp_path, rules).find_all("figure")
    drawn = [[image["alt"] for image in figure.find_all("img")] for figure in figures]
    for step, melds in enumerate(drawn if rules.contracts else (), 1):
        assert [fan.count(",") + 1 for fan in melds] == [p.size for p in rules.contract(step).parts]
        assert rl.score(" / ".join(melds), rules, step=step).complete
    assert rules.contracts or all(rl.check_meld(fan, rules) for (fan,) in drawn)


def test_a_familys_words_stay_text(tmp_path):
    title, notes, name = "</title><b>Ours", "<script>x</script>\n& $2$", '"><img src=x>'
    page = card(tmp_path, rl.variant("gin", title=title, notes=notes), [name, "Ben"])
    assert page.h1.text == title and notes in page.text and name in grid(page)[0]
    assert not page.select("script, b, th img")


def test_saving_replaces_a_card_and_keeps_any_other_file(tmp_path, recwarn):
    (tmp_path / "card.html").write_text("Our holiday")
    card(tmp_path, rl.variant("gin"))
    assert "Basic" in card(tmp_path, rl.variant("basic")).h1.text
    assert len(recwarn) == 1 and (tmp_path / "card-earlier-1.html").read_text() == "Our holiday"
    with pytest.raises(rl.RummyError, match=r"name it card\.html"):
        rl.variant("gin").save(tmp_path / "card.pdf")
    with pytest.raises(rl.RummyError, match="for 2 players, not 3"):
        rl.variant("gin").save(tmp_path / "card.html", NAMES[:3])


@pytest.mark.parametrize("seed", range(6 * EFFORT))
@pytest.mark.parametrize("name", [*rl.VARIANTS, "shanghai", "kalooki", "pool-101"])
def test_a_sheet_that_is_filled_in_and_typed_up_reads_back(tmp_path, name, seed):
    rng, rules = Random(f"{name}{seed}"), rl.variant(name)
    names = NAMES[: rng.randint(rules.deal.min_players, min(rules.deal.max_players, 6))]
    page = card(tmp_path, rules, names if seed % 2 else None)
    head, *rows = grid(page)
    places = [p for p, heading in enumerate(head) if heading in ("", *names)][: len(names)]
    hands = [row for row in rows if row[0].isdigit()]
    played = len(hands) if seed % 3 == 0 else rng.randint(1, len(hands) - 1)
    tick, label = rng.choice(TICKS), rng.choice(["{}", "{}.", head[0] + " {}"])
    nothing = rng.choice([0, "", "-"]) if rules.lowest_wins and played > 5 else 0
    totals, steps, wanted = dict.fromkeys(names, 0), dict.fromkeys(names, 1), []
    for number, row in enumerate(hands[:played], 1):
        row[0], winner = label.format(number), rng.choice(names)
        for player, place in zip(names, places, strict=True):
            points = rng.randrange(5, 80) * ((player == winner) != rules.lowest_wins)
            points += rng.randrange(-40, 60) if name == "500" else 0
            head[place], row[place] = player, points or nothing
            totals[player] += points
            wanted.append({"hand": number, "player": player, "points": points})
            if head[place + 1] == "Buys":
                wanted[-1] |= {"step": number, "buys": rng.randrange(number == 1, 4)}
                row[place + 1] = tick(wanted[-1]["buys"])
            elif head[place + 1] == "Step":
                wanted[-1]["step"] = row[place + 1] = steps[player]
                steps[player] += rng.random() < 0.5
            else:
                wanted[-1]["so_far"] = row[place + 1] = totals[player]
    for row in rows[len(hands) :]:
        for player, place in zip(names, places, strict=True):
            row[place] = totals[player] if row[0] == "Total" else 25
            totals[player] += 25
    title = [[page.h1.text, "Date 13/03/2026"], []] * rng.randrange(2)
    scores = rl.read_scores(typed_up(tmp_path, [*title, head, *rows], excel=seed // 2 % 2))
    assert scores[list(wanted[0])].to_dict("records") == wanted
    assert set(scores) <= {*wanted[0], "date", "bonus", "contract"}


def test_hollywoods_sheet_reads_back(tmp_path):
    head, *rows = grid(card(tmp_path, rl.variant("hollywood"), NAMES[:2]))
    for row, totals in zip(rows, ["25,,,,,", "35,,10,,,", ",31,,,,", "40,,15,,5,"], strict=False):
        row[1:] = totals.split(",")
    scores = rl.read_scores(typed_up(tmp_path, [head, *rows], excel=False))
    assert scores.groupby("player")["points"].agg(list).tolist() == [[25, 10, 0, 5], [0, 0, 31, 0]]


def test_a_rejoin_may_move_a_total(tmp_path):
    head, *_ = grid(card(tmp_path, rl.variant("pool-101"), NAMES[:3]))
    hands = ["1,80,80,0,0,20,20,", "2,40,120,0,0,20,40,Asha", "3,0,41,30,30,20,60,"]
    scores = rl.read_scores(typed_up(tmp_path, [head, *csv.reader(hands)], excel=False))
    assert scores.groupby("player")["points"].sum().tolist() == [120, 30, 60]
