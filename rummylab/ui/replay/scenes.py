"""A place in a log as the JSON that the browser paints. From a seat, it is made of views alone."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rummylab.analysis.play_out import row_of, stakes_in
from rummylab.analysis.review.verdicts import FAULTS, SOUND, Judgement
from rummylab.engine.events import Event
from rummylab.engine.hidden.imagining import cards_left_out
from rummylab.engine.match import HandRecord, Match
from rummylab.engine.view import View
from rummylab.errors import counted
from rummylab.optimiser import MAX_CARDS
from rummylab.ui.analysis_panel.jobs import Choice, Subject
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.board.narration import doer, event_words, order_words
from rummylab.ui.board.result_scene import result_scene, sheet_scene
from rummylab.ui.board.table_scene import recipe_words, table_scene
from rummylab.ui.replay.cursor import Cursor
from rummylab.ui.shell import Scene
from rummylab.ui.table.gestures import auto_arrange

#: For each verdict: its mark in the list of moves, and its name.
_VERDICTS = {
    "best": ("✓", "As advised"),
    "close": ("≈", "Too close to call"),
    "differs": ("≠", "Not the best choice"),
    "doubtful": ("?!", "Doubtful"),
    "mistake": ("?", "A mistake"),
    "loss": ("−", "An exact loss"),
}


def board_scene(cursor: Cursor, held: HeldHand, *, as_held: bool = False) -> Scene:
    """`held` lasts from one move to the next, so that cards glide and do not jump.

    Its cards are laid out again, unless they are to stay `as_held`.
    """
    match = cursor.position()
    if cursor.at_result:
        result = result_scene(cursor.record, cursor.hand)
        return {"result": result, "sheet": sheet_scene(match.record), "prompt": "The hand is over."}
    hand, view = match.hand, match.hand.view(cursor.seat)
    shown = hand.shown[view.seat] if view.decision != "defend" else None
    if not as_held:
        lay_out(view, held)
    dealt = view.decision != "cut"
    scene = table_scene(view, held, open_hands=hand.hands if cursor.open and dealt else None)
    for group in scene["hand"]["groups"]:
        if group["tone"] == "plain" and not shown and view.decision != "defend":
            group["note"] = ""  # nobody claimed that the loose cards were a meld
    if shown and view.seat != view.claimant:
        scene["hand"]["score"]["value"] = shown.score  # with the lay-offs that were really made
    notices = [] if cursor.move else [{"text": recipe_words(view.rules), "tone": "plain"}]
    if found := cursor.judgements.get(cursor.move):
        notices.append({"text": verdict_words(found), "tone": f"verdict-{found.verdict}"})
    said = [each for each in notices if each["text"]]
    return scene | {
        "moves": None,
        "all_open": cursor.open,
        "prompt": _prompt(cursor, match, view),
        "notices": said,
    }


def lay_out(view: View, held: HeldHand) -> None:
    """As the player laid the cards out, once they have. Until then, at their best."""
    held.keep_up(view.hand, view.rules)
    own = [event.move for event in view.history if event.seat == view.seat]
    if own and own[-1].action in ("show", "arrange", "defend") and view.playing[view.seat]:
        held.regroup(group.cards for group in own[-1].groups)
    elif 0 < len(view.hand) <= MAX_CARDS:
        auto_arrange(view, held)


def _events(cursor: Cursor, match: Match) -> tuple[Event, ...]:
    # A followed hand's own events hold nothing that its seat did not see.
    whole = cursor.open or cursor.record.known_seat is not None
    return tuple(match.hand.events) if whole else match.hand.view(cursor.seat).history


def _prompt(cursor: Cursor, match: Match, view: View) -> str:
    if not cursor.move:
        return f"{view.waiting_for}."
    event = _events(cursor, match)[-1]
    words = f"{doer(view.players[event.seat])} {event_words(event, private=True)}."
    stopped = cursor.move == cursor.last
    return f"{words} The log stops here, with {view.waiting_for}." if stopped else words


def cost_words(found: Judgement) -> str:
    """The verdict and its size, without giving the better move away."""
    name = _VERDICTS[found.verdict][1]
    if found.exact_loss:
        return f"{name} of {counted(found.exact_loss, 'point')}."
    if found.estimated_loss and found.verdict in FAULTS:
        return f"{name}: about {counted(max(round(found.estimated_loss), 1), 'point')}."
    return f"{name}."


def verdict_words(found: Judgement) -> str:
    name = _VERDICTS[found.verdict][1]
    if found.verdict in SOUND:
        return f"{name}. {found.reason}" if found.move == found.advised else found.reason
    # A measured loss is in the reason, with its interval.
    opening = cost_words(found) if found.exact_loss else f"{name}."
    return f"{opening} Advised: {order_words(found.advised)}. {found.reason}"


def move_list(cursor: Cursor) -> Scene:
    """Every stop in the hand, with the marks of a review."""
    events = _events(cursor, cursor.position(len(cursor.played.events)))
    players, judgements = cursor.record.players, cursor.judgements
    dealt = cursor.played.position.phase == "deal"
    rows: list[Scene] = [{"move": 0, "did": "The deal" if dealt else "The position"}]
    for number in cursor.stops[1:]:
        if number > len(events):
            rows.append({"move": number, "did": "The result"})
            continue
        event = events[number - 1]
        who = doer(players[event.seat])
        row = {"move": number, "turn": event.turn, "seat": event.seat, "who": who}
        rows.append(row | {"did": event_words(event, private=True), **_mark(judgements, number)})
    if not cursor.reviewing:
        return {"rows": rows, "title": "Moves"}
    counts = Counter(found.verdict for found in judgements.values())
    tally = [
        {"verdict": verdict, "mark": f"{verdict} ×{counts[verdict]}", "name": name}
        for verdict, (_, name) in _VERDICTS.items()
        if counts[verdict]
    ]
    title = (
        "Review" if cursor.record.known_seat is not None else f"Review of {players[cursor.seat]}"
    )
    if left := len(cursor.waiting):
        title = f"Reviewing: {counted(left, 'move')} to go"
    return {"rows": rows, "title": title, "tally": tally}


def _mark(judgements: dict[int, Judgement], number: int) -> Scene:
    if not (found := judgements.get(number)):
        return {}
    mark = _VERDICTS[found.verdict][0]
    if found.verdict == "loss":
        mark = f"{mark}{found.exact_loss}"
    return {"verdict": found.verdict, "mark": mark, "name": verdict_words(found)}


def hand_names(hands: Sequence[HandRecord], players: Sequence[str]) -> list[tuple[str, int]]:
    def outcome(hand: HandRecord) -> str:
        if not (result := hand.result):
            return "in play"
        return result.ending + (
            "" if result.winner is None else f", won by {players[result.winner]}"
        )

    return [(f"{number}: {outcome(hand)}", number) for number, hand in enumerate(hands, 1)]


def subject_of(cursor: Cursor) -> Subject:
    """What the analysis panel is to work on, at this place."""
    views, events, seat = cursor.views, cursor.played.events, cursor.seat
    here, stops = cursor.made, set(cursor.stops)
    whole = [n for n, view in enumerate(views) if view.decision and not cards_left_out(view)]
    in_play = [n for n in whole if views[n].decision not in ("cut", "rejoin")]
    choice = None
    for number in reversed(range(here + 1)):
        view = views[number]
        listed = number == here or number + 1 in stops
        playable = number in in_play or view.decision == "rejoin"
        if view.decider == seat and playable and listed:
            choice = Choice(number, view, events[number].move if number < len(events) else None)
            break
    # A point before and after each of the seat's moves tells its own doing from the others'.
    own = {n for n, event in enumerate(events, 1) if event.seat == seat and n in stops}
    marked = own | {n - 1 for n in own} | set(in_play[:1] + in_play[-1:])
    course = {number: views[number] for number in in_play if number in marked}
    deciding = choice is not None and choice.moves == here  # to rejoin, even beside the result
    now = views[here] if deciding or (here in whole and not cursor.at_result) else None
    return Subject(cursor.move, now, choice, course, cursor.last, _real_value(cursor))


def _real_value(cursor: Cursor) -> float | None:
    played = cursor.played
    if not played.result:
        return None
    stakes = stakes_in(cursor.record.rules, played.before)
    return float(stakes.values(row_of(played.result)[None])[0, cursor.seat])
