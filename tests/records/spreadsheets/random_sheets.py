"""Known scores and hands, written in random layouts with random clutter."""

import csv
import io
from dataclasses import dataclass, field
from itertools import accumulate, count, pairwise, zip_longest

from openpyxl.utils import get_column_letter

from rummylab.cards import CARDS
from tests.records.spreadsheets.sheets import book_of, text_file

NAMES = ["Asha", "Ben", "Chloë", "Dev", "Max", "Min", "Mary Ann", "Jo", "KC", "Rank Xu", "O'Neil"]
WORDS = {0: "Game", 20: "Drop", 40: "Middle Drop", 80: "Full Count"}
CLUTTER = ["title", "dates", "running", "words", "dashes", "subtotals", "totals", "extra", "index",
           "stray", "absent", "average", "bare total", "totals on top", "week", "dealer",
           "brackets", "score and total", "hidden"]  # fmt: skip


@dataclass
class Written:
    """A grid, what it means, and the writer's answer to any question about it."""

    rows: list
    truth: list
    answers: dict = field(default_factory=dict)
    can_align: bool = False
    hidden: list = field(default_factory=list)

    def save(self, folder, chance):
        form = chance.choice([",", ",", ";", "\t", "aligned", "workbook"])
        if form == "workbook" or self.hidden:
            name = "sheet" + chance.choice([".xlsx", ".xls", ".xls", ".ods"])
            return book_of(folder / name, {"Club": self.rows}, self.hidden)
        rows = [[str(cell) for cell in row] for row in self.rows]
        if form == "aligned" and self.can_align:
            widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
            lines = ("  ".join(map(str.ljust, row, widths)) for row in rows)
            return text_file(folder, "\n".join(lines))
        text = io.StringIO()
        csv.writer(text, delimiter="," if form == "aligned" else form).writerows(rows)
        return text_file(folder, text.getvalue())


def play(chance, game, names):
    """One hand's points."""
    winner = chance.choice(names)
    if game == "500":  # whoever goes out has no cards to count against them
        return {name: 5 * chance.randint(3 if name == winner else -6, 24) for name in names}
    if game == "gin":
        return {name: chance.randint(1, 70) if name == winner else 0 for name in names}
    charges = [20, 20, 40, 80, *range(2, 80, 11)] if game == "indian" else range(2, 150)
    return {name: 0 if name == winner else chance.choice(charges) for name in names}


def score_sheet(chance, clutter, length, games=("gin", "indian", "penalty", "500")):
    """A sheet of `length` hands a night."""
    game = "indian" if "words" in clutter else chance.choice(games)
    names = chance.sample(NAMES, 2 if game == "gin" else chance.randint(2, 5))
    layout = chance.choice(["columns", "columns", "rows", "pairs", "turned"])
    running = "running" in clutter
    numbered = layout == "turned" or chance.random() < 0.6
    dated = "dates" in clutter and layout != "turned"
    dashes = "dashes" in clutter and game != "500" and not running
    absent = "absent" in clutter and not dashes and len(names) > 2
    answers = {"running_totals": running, "blanks": "zero" if dashes else "absent"}
    answers |= {"variant": "indian", "totals_row": False, "new_matches": [], "hidden": False}
    answers["players"] = names

    lines, truth, totals = [], [], dict.fromkeys(names, 0)  # a line is (label, date, cells)
    for night in range(chance.choice([1, 1, 2, 3])):
        date, tonight = f"2026-03-{night + 14}", dict.fromkeys(names, 0)
        for _ in range(length):
            away = chance.choice(names) if absent and truth and chance.random() < 0.3 else None
            points = play(chance, game, [name for name in names if name != away])
            cells = {}
            for name, score in points.items():
                totals[name] += score
                tonight[name] += score
                cells[name] = totals[name] if running else score
                if dashes and not score and chance.random() < 0.8:
                    cells[name] = "-"
                elif "words" in clutter and not running:
                    cells[name] = WORDS.get(score, score)
                elif "brackets" in clutter and not running:
                    cells[name] = f"{score} ({totals[name]})"
                elif "dealer" in clutter and name == names[len(truth) % len(names)]:
                    cells[name] = f"{cells[name]}*"
            truth.append(points)
            lines.append((len(truth), date, cells))
        if "subtotals" in clutter and not running:
            lines.append(("", chance.choice(["", date]), tonight))
            answers["totals_row"] = True
    if "bare total" in clutter and not running and not answers["totals_row"]:
        lines.append(("", "", totals))
        answers["totals_row"] = True
    if "totals on top" in clutter and not running:
        lines.insert(0, ("", "", totals))
        answers["totals_row"] = True
    if "totals" in clutter:
        lines.append(("Total", "", totals))
    if "average" in clutter and layout in ("columns", "turned"):
        lines.append(("Average", "", {n: round(t / len(truth), 1) for n, t in totals.items()}))

    if layout == "turned":
        hand = chance.choice(["Round {}", "R{}", "{}", "Game {}", "Week {}"])
        labels = [hand.format(n) if isinstance(n, int) else n for n, _, _ in lines]
        rows = [[chance.choice(["Player", "Team", "Name", "Couple", "Spiller"]), *labels]]
        rows += [[name, *(cells.get(name, "") for *_, cells in lines)] for name in names]
    else:
        extras = {
            "Knock card": lambda: chance.randint(1, 10),
            "Dealer": lambda: chance.choice(names),
            "Wild": lambda: chance.choice(["7", "Q", "10", "4d"]),
            "Minutes": lambda: chance.randint(3, 30),
            "Notes": lambda: chance.choice(["", "close", "as if", "Game on"]),
        }
        extra = chance.sample(sorted(extras), 2) if "extra" in clutter else []
        if "week" in clutter:
            extra.insert(chance.randint(0, 1), heading := chance.choice(["Wk", "Tbl", "Yr"]))
            first, weeks = chance.choice([1, 1, 7, 38, 2026]), count(0, chance.choice([0, 0.5, 1]))
            extras[heading] = lambda: first + int(next(weeks))
        labelled = numbered or any(isinstance(label, str) and label for label, *_ in lines)
        lead = [chance.choice(["Hand", "Round", "Deal"]) if numbered else ""] if labelled else []
        pairs = {"rows": 1, "pairs": len(names)}.get(layout, 0)
        scores = [h for _ in range(pairs) for h in ("Name", "Points")] or names
        rows = [[*lead, *(["Date"] if dated else []), *extra[:1], *scores, *extra[1:]]]
        for label, date, cells in lines:
            is_hand = isinstance(label, int)
            start = [label if numbered or not is_hand else ""] if labelled else []
            start += [date] if dated else []
            facts = [extras[heading]() if is_hand else "" for heading in extra]
            middles = {
                "columns": [[cells.get(name, "") for name in names]],
                "rows": list(cells.items()),
                "pairs": [[c for n in names for c in ((n, cells[n]) if n in cells else ("", ""))]],
            }
            rows += [[*start, *facts[:1], *middle, *facts[1:]] for middle in middles[layout]]
        if layout == "rows" and not numbered and absent:  # nothing would show where a hand ends
            return score_sheet(chance, clutter, length, games)
        plain = not running and not {"totals on top", "subtotals", "bare total"} & set(clutter)
        if "score and total" in clutter and layout == "columns" and plain:
            rows = with_totals_beside(rows, names, truth)
    if "index" in clutter and "score and total" not in clutter:
        heading = chance.choice(["", "Unnamed: 0", "index"])
        rows = [[n - 1 if n else heading, *row] for n, row in enumerate(rows)]
    if "stray" in clutter:
        chance.choice(rows).extend(["", 42])
    if "title" in clutter:
        rows = [["Riverside club, spring 2026"], [], *rows]
    hidden = []
    if "hidden" in clutter:  # an old copy of a row, and a column of workings
        width = max(map(len, rows))
        rows = [[*row, *[""] * (width - len(row)), n or "Zed"] for n, row in enumerate(rows)]
        rows, hidden = [*rows, rows[-1]], [len(rows) + 1, get_column_letter(width + 1)]
    can_align = not {"stray", "title", "score and total"} & set(clutter)
    return Written(rows, truth, answers, can_align, hidden)


def with_totals_beside(rows, names, truth):
    """The names above a row of Score and Total, and a running total beside each score."""
    rows = [rows[0], [""] * len(rows[0]), *rows[1:]]
    for name in names:
        place, totals = rows[0].index(name), accumulate(hand.get(name, 0) for hand in truth)
        rows[1][place] = "Score"
        for row, total in zip_longest(rows, ["", "Total", *totals], fillvalue=""):
            row.insert(place + 1, total)
    return rows


def hollywood_sheet(chance, length):
    names = chance.sample(NAMES, 2)
    truth = [play(chance, "gin", names) for _ in range(length)]
    seats = [(game, name) for game in range(3) for name in names]
    totals, wins, repeats = dict.fromkeys(seats, 0), dict.fromkeys(names, 0), chance.random() < 0.5
    rows = [["Hand", *(name for _, name in seats)]]
    if chance.random() < 0.5:
        rows.insert(0, ["", "Game 1", "", "Game 2", "", "Game 3", ""])
    for number, hand in enumerate(truth, 1):
        winner = max(hand, key=hand.get)
        wins[winner] += 1
        games = [g for g in range(3) if all(totals[g, name] < 100 for name in names)]
        if not games:
            return Written(rows, truth[: number - 1])
        entered = [(game, winner) for game in games if game < wins[winner] or game == games[0]]
        for seat in entered:
            totals[seat] += hand[winner]
        rows.append([number, *(totals[s] if repeats or s in entered else "" for s in seats)])
    return Written(rows, truth)


def hand_list(chance, clutter):
    layout = chance.choice(["cell", "groups", "parts", "cards"])
    spell = chance.choice([str, lambda card: card.label, lambda card: str(card).upper()])
    dashed = chance.random() < 0.3
    headings = {
        "cell": [chance.choice(["Hand", "Cards", "Dealt"])],
        "groups": ["Hand"],
        "parts": chance.choice(
            [
                ["Pure sequence", "Sequence 2", "Set 1", "Remaining"],
                ["Meld 1", "Meld 2", "Meld 3", "Deadwood"],
                ["1st life", "2nd life", "Other sets", "Left over"],
                ["Run", "Run", "Set", "Bits"],
            ]
        ),
        "cards": [f"Card {n}" for n in range(1, 14)],
    }[layout]
    extras = {
        "Player": lambda: chance.choice(["KC", "AS", "Jo", "Asha"]),
        "Notes": lambda: chance.choice(["", "as", "ah well", "needed 9h", "x"]),
        "Upcard": lambda: spell(chance.choice(CARDS)),
        "Won": lambda: chance.choice(["X", ""]),
        "Points": lambda: chance.randint(0, 80),
        "Mood": lambda: chance.choice(["as", "good", "ah", "poor"]),
        "": lambda: chance.choice(["X", "", "nice"]),
    }
    extra = chance.sample(sorted(extras), 3) if clutter else []
    rows, truth = [[*extra[:1], *headings, *extra[1:]]], []
    for _ in range(chance.randint(1, 6)):
        cards = chance.sample(CARDS, 13)
        cuts = [0, 3, 6, chance.choice([6, 9, 10, 12]), 13]
        groups = [
            ("-" if dashed and b - a > 2 else " ").join(map(spell, cards[a:b]))
            for a, b in pairwise(cuts)
        ]
        cells = {
            "cell": [" ".join(map(spell, cards))],
            "groups": [" / ".join(filter(None, groups))],
            "parts": [group or chance.choice(["", "-"]) for group in groups],
            "cards": list(map(spell, cards)),
        }[layout]
        facts = [extras[heading]() for heading in extra]
        rows.append([*facts[:1], *cells, *facts[1:]])
        truth.append(cards)
    columns = [chr(ord("A") + len(extra[:1]) + n) for n in range(len(headings))]
    if clutter and chance.random() < 0.3:
        rows = [["Hands from Friday"], [], *rows]
    return Written(rows, truth, {"column": columns})
