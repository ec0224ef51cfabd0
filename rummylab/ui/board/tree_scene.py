"""The place on show in a tree, and the list of moves, as the JSON that the browser paints."""

from collections import Counter
from collections.abc import Mapping

from rummylab.analysis.review.verdicts import Judgement
from rummylab.engine import Event, Match, Record
from rummylab.engine.events import as_others_see
from rummylab.errors import counted
from rummylab.ui.board.advice_scene import VERDICTS
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.board.line import Line
from rummylab.ui.board.narration import doer, event_words, whose
from rummylab.ui.board.result_scene import account_scene, result_scene, sheet_scene
from rummylab.ui.board.table_scene import deal_by_deal, table_scene
from rummylab.ui.board.tree import Tree
from rummylab.ui.shell import Scene

Verdicts = Mapping[int, Judgement | None]  # by the move's number; None is not yet reached


def felt_scene(tree: Tree, held: HeldHand, *, all_open: bool, with_sheet: bool) -> Scene:
    record, hand, deals = tree.record, tree.ply.hand, _deals_so_far(tree)
    if tree.at_result:
        scene = {"result": result_scene(record, hand, [tree.seen.seat])}
        if hand < tree.last_hand:
            standings = record.standings_after(hand)
            record = record._replace(hands=record.hands[:hand], standings=standings)
    else:
        view, hands = tree.view, None
        if deals[1:]:
            view = view._replace(totals=tuple(account_scene(deals[:-1])["foot"][1:]))
        if all_open and tree.may_open and view.decision != "cut":
            hands = Match.resume(record, hand, tree.made).hand.hands
        scene = table_scene(view, held, open_hands=hands, covered=tree.covered)
    if deals:
        scene["result" if tree.at_result else "facts"]["heading"] = f"Deal {len(deals)}"
    if with_sheet or tree.at_result:
        scene["sheet"] = account_scene(deals) if deals else sheet_scene(record)
    return scene


def _deals_so_far(tree: Tree) -> list[Record]:
    """Where deals are settled one by one: this table's, as far as the one on show."""
    deals, now = list[Record](), tree.record
    for match in range(tree.ply.match, 0, -1) if tree.main.game and deal_by_deal(now.rules) else ():
        record = tree.line.record(match)
        if (record.rules, record.players) != (now.rules, now.players):
            break
        deals.insert(0, record)
    return deals


def _told(tree: Tree, events: tuple[Event, ...], all_open: bool) -> list[tuple[str, str]]:
    """Who did what, as far as the seat on show saw it."""
    # A followed hand's own events hold nothing that its seat did not see.
    whole = (all_open and tree.may_open) or tree.record.known_seat is not None
    seat, players = -1 if tree.covered else tree.seen.seat, tree.record.players
    seen = (
        e if whole or seat in (e.seat, e.outcome.receiver) else as_others_see(e) for e in events
    )
    return [(doer(players[event.seat]), event_words(event, private=True)) for event in seen]


def last_move_words(tree: Tree, *, all_open: bool) -> str:
    if tree.at_result or not tree.made:
        return "The hand is over." if tree.at_result else f"{tree.view.waiting_for}."
    ((who, did),) = _told(tree, tree.played.events[tree.made - 1 : tree.made], all_open)
    return f"{who} {did}."


def list_scene(tree: Tree, verdicts: Verdicts | None, *, all_open: bool) -> Scene:
    """Every stop in the hand, with a review's `verdicts` and the lines that were tried there."""
    line, events, (match, hand, move) = tree.line, tree.played.events, tree.ply
    found = {number: each for number, each in (verdicts or {}).items() if each}
    stops = {*tree.stops(), *(n for n, each in found.items() if each.estimated_loss)}
    start = "The deal" if tree.played.position.phase == "deal" else "The position"
    rows: dict[int, Scene] = {n: {"did": "The result" if n else start} for n in sorted(stops)}
    made = [n for n in rows if 0 < n <= len(events)]
    told = _told(tree, tuple(events[n - 1] for n in made), all_open)
    for number, (who, did) in zip(made, told, strict=True):
        rows[number] = {"who": who, "did": did, "turn": events[number - 1].turn}
    for number, row in rows.items():
        row |= {"move": number, "tried": bool(line.parent) and (match, hand, number) > line.start}
        if each := found.get(number):
            mark, name = VERDICTS[each.verdict]
            row |= {"verdict": each.verdict, "mark": f"{mark}{each.exact_loss or ''}", "name": name}
    for index, branch in enumerate(tree.tried):
        if branch.parent is line and branch.fork[:2] == (match, hand) and branch.fork.move in rows:
            named = {"line": index, "name": _name_of(branch)}
            rows[branch.fork.move].setdefault("lines", []).append(named)
    return {"rows": list(rows.values()), "move": move, **_heading(tree, verdicts)}


def _name_of(line: Line) -> str:
    events = line.events_after(line.start)
    if line.name or not events:
        return line.name or "Playing on"
    who = doer(line.record(line.start.match).players[events[0].seat])
    more = f", and {counted(len(events) - 1, 'more move')}" if events[1:] else ""
    return f"{who} {event_words(events[0])}{more}"


def _heading(tree: Tree, verdicts: Verdicts | None) -> Scene:
    if verdicts is None:
        return {"title": tree.line.name or ("A tried line" if tree.line.parent else "")}
    counts = Counter(found and found.verdict for found in verdicts.values())
    tally = [
        {"verdict": verdict, "mark": f"{mark} {counts[verdict]}", "name": name}
        for verdict, (mark, name) in VERDICTS.items()
        if counts[verdict]
    ]
    title = f"{whose(tree.record.players[tree.seen.seat])} review"
    return {"title": f"Reviewing: {counts[None]} to go" if counts[None] else title, "tally": tally}
