"""A score pad's sheet as HTML, with inline styles only so that a saved notebook keeps it."""

from collections.abc import Iterable, Sequence

from rummylab.engine import Result, Standings, lowest_total_wins
from rummylab.engine.scoring import Line
from rummylab.records.score_pad.pad import Pad, Place
from rummylab.records.score_pad.sheet import PadHand, PadMatch, rejoins_before
from rummylab.ui.board.table_scene import house_words, recipe_words
from rummylab.ui.drawing.cards import TONES, Tone, text_html

# A sheet that is too wide scrolls, since a number broken over two lines would be misread.
_CELL = "padding:3px 10px;text-align:right;border:0;background:none;overflow-wrap:normal;"
_RULED = "border-top:1px solid #8886;"
_FAINT = "opacity:0.7;font-size:0.85em;font-weight:normal"


def note_html(text: str, tone: Tone = "plain") -> str:
    style = f"border-left:4px solid {TONES[tone]};padding:2px 8px;margin:4px 0;line-height:1.4"
    role = "alert" if tone == "bad" else "status"
    return f'<div role="{role}" style="{style}">{text_html(text)}</div>' if text else ""


def faint_html(text: str) -> str:
    return f'<div style="{_FAINT};line-height:1.3">{text_html(text)}</div>' if text else ""


def heading_html(pad: Pad) -> str:
    rules = pad.rules
    aim = "Lowest total wins." if lowest_total_wins(rules) else "Highest total wins."
    if rules.match.format == "own-steps":
        aim = f"The first to lay step {len(rules.contracts)} wins."
    elif rules.match.format == "deals":
        aim = "Each hand's winner collects the points as chips. Most chips wins."
    elif rules.match.format == "pool":
        aim = f"A total of {rules.match.pool_limit} is out. The last player in wins."
    elif rules.match.format == "target":
        aim += f" The target is {rules.match.target}."
    if rules.scores_three_games:
        aim += " Three games run at once: a first win counts in one, a second in two, then in all."
    elif rules.match.format == "pool" and rules.match.rejoin:
        aim += f" Each may rejoin once, if nobody who is in has more than {rules.rejoin_limit}."
    title = f'<b style="font-size:1.2em">{text_html(rules.title)} score pad</b>'
    return title + "".join(map(faint_html, [aim, house_words(rules), recipe_words(rules)]))


def result_text(result: Result, players: Sequence[str]) -> str:
    """A hand's score in a line: Asha 31 (difference 6, gin bonus 25)."""
    parts = []
    for seat, name in enumerate(players):
        lines = [line for line in result.lines if line.seat == seat]
        items = f" ({_items(lines)})" if len(lines) > 1 else ""
        if lines:
            parts.append(f"{name} {result.points[seat]}{items}")
    stock = "The stock ran out. " if result.ending == "stock" else ""
    return f"{stock}{', '.join(parts) or 'Nobody scores'}."


def sheet_html(pad: Pad, place: Place) -> str:
    """The hands of one match, after a line for each of the others."""
    matches = pad.matches
    # A match that has just ended stays in view until the next has a hand.
    shown = min(place[0], len(matches))
    names = [text_html(name) for name in pad.players]
    rows = [_row("", names, "", "font-weight:bold;", "th")]
    for number, match in enumerate(matches, 1):
        if number != shown:
            rows.append(_totals(pad, match, f"Match {number}"))
            continue
        for count, hand in enumerate(match.hands, 1):
            rows += _rejoins(pad, hand)
            rows.append(_hand(pad, hand, count, marked=(number, count) == place))
        if bonuses := match.standings.bonuses:
            cells = [_score([n for n in bonuses if n.seat == s], True) for s in range(len(names))]
            rows.append(_row("Bonuses", cells, ""))
        if pad.rules.scores_three_games:
            games = enumerate(match.standings.three_games, 1)
            rows += [
                _row(f"Game {n}", map(str, g.totals), _winners(pad, g), _RULED) for n, g in games
            ]
        chips = pad.rules.match.format == "deals"
        label = f"Match {number}" if len(matches) > 1 else "Chips" if chips else "Total"
        rows.append(_totals(pad, match, label))
    if not matches:
        rows.append(_row("Total", ["0"] * len(names), "", _RULED + "font-weight:bold;"))
    style = "border-collapse:collapse;line-height:1.3;margin:6px 0;table-layout:auto;color:inherit"
    return f'<div style="overflow-x:auto"><table style="{style}">{"".join(rows)}</table></div>'


def _row(label: str, cells: Iterable[str], remark: str, style: str = "", tag: str = "td") -> str:
    middle = "".join(f'<{tag} style="{_CELL}{style}">{cell}</{tag}>' for cell in cells)
    side = f'style="{_CELL}{style}text-align:left;'
    return (
        f'<tr style="background:none;vertical-align:top"><th {side}white-space:nowrap">{label}</th>'
        f'{middle}<td {side}">{remark}</td></tr>'
    )


def _items(lines: Iterable[Line]) -> str:
    return ", ".join(f"{line.label} {line.points}" for line in lines)


def _score(lines: Sequence[Line], itemised: bool) -> str:
    items = "".join(faint_html(_items([line])) for line in lines) if itemised else ""
    return f"{sum(line.points for line in lines)}{items}"


def _rejoins(pad: Pad, hand: PadHand) -> list[str]:
    """A line for coming back into the pool, so that each column still adds up."""
    cells = [""] * len(pad.players)
    for back in rejoins_before(hand) if hand.scored else ():
        cells[back.seat] = f"{back.back_on - back.out_on}{faint_html(f'back on {back.back_on}')}"
    return [_row("Rejoin", cells, "", _RULED + "font-weight:normal;")] if any(cells) else []


def _hand(pad: Pad, hand: PadHand, number: int, marked: bool) -> str:
    style = _RULED + "font-weight:normal;" + ("background:#8883;" if marked else "")
    if hand.scored is None:
        problem = note_html(f"Not counted. {hand.problem} Correct or delete this hand.", "bad")
        return _row(f"Hand {number}", ["?"] * len(pad.players), problem, style)
    result, cells = hand.scored.result, []
    for seat, typed in enumerate(hand.entry.seats):
        lines = [line for line in result.lines if line.seat == seat]
        cell = _score(lines, len(lines) > 1 or seat == hand.entry.cutter)
        step = f"step {hand.before.steps[seat]}" if pad.rules.match.format == "own-steps" else ""
        cell += faint_html(", ".join(filter(None, [step, typed.did])))
        cells.append(cell if hand.before.playing[seat] else "–")
    endings = {"stock": "the stock ran out", "undercut": "undercut", "tie": "a tie"}
    remarks = [endings.get(result.ending, "")]
    if pad.rules.scores_three_games:
        games = enumerate(zip(hand.before.three_games, hand.after.three_games, strict=True), 1)
        counted = [str(n) for n, (before, after) in games if before.totals != after.totals]
        if counted:
            remarks.append(f"{'games' if counted[1:] else 'game'} {', '.join(counted)}")
    if hand.entry.unchecked:
        remarks += hand.scored.remarks
    return _row(f"Hand {number}", cells, "".join(map(faint_html, remarks)), style)


def _winners(pad: Pad, standings: Standings) -> str:
    winners = [pad.players[seat] for seat in standings.winners]
    verb = "wins" if len(winners) == 1 else "share the win"
    return text_html(f"{' and '.join(winners)} {verb}") if winners else ""


def _totals(pad: Pad, match: PadMatch, label: str) -> str:
    standings = match.standings
    cells = [
        f"{total}{'' if still_in else faint_html('out')}"
        for total, still_in in zip(standings.totals, standings.playing, strict=True)
    ]
    remark = _winners(pad, standings)
    if any(hand.problem for hand in match.hands):
        remark += faint_html("a hand is not counted")
    return _row(label, cells, remark, "border-top:2px solid #888;font-weight:bold;")
