"""What a followed match waits for: in a sentence, and as the lines that could come next."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from rummylab.cards import CARDS, Card
from rummylab.engine import PASS, Match
from rummylab.engine.hidden.followed import Incomplete
from rummylab.engine.melding import may_lay_off, melds_freely
from rummylab.engine.referee import ANSWERS
from rummylab.errors import IllegalMove, RummyError
from rummylab.records.plain.entering import PASSABLE, as_meant, enter, hand_of
from rummylab.records.plain.entries import Said
from rummylab.records.plain.reading import read_lines

Needs = Literal["", "card", "cards", "number"]


class Choice(NamedTuple):
    """A line that can be played, once what it `needs` is added after a space."""

    seat: int
    action: str
    line: str
    needs: Needs = ""


def choices(match: Match) -> list[Choice]:
    """What the decider may do, and then what others may once the decider has passed."""
    found: dict[Choice, None] = {}
    ahead = match.copy()
    while ahead.in_play:
        decision, seat = ahead.hand.pending[0]
        for move, needs in _moves(ahead, decision, seat):
            said = Said(seat, move)
            action = move.removeprefix("wrong ").split()[0].rstrip(":")
            if action != "pass" or not found or decision == match.hand.pending[0][0] == "draw":
                found[Choice(seat, action, said.line(match.players), needs)] = None
        if decision not in PASSABLE:
            break
        ahead.replay(PASS, None)
    if match.in_play:
        for seat in range(len(match.players)):
            if _needs(match, said := Said(seat, "wins")) is not None:
                found[Choice(seat, "win", said.line(match.players))] = None
    return list(found)


def _moves(match: Match, decision: str, seat: int) -> Iterator[tuple[str, Needs]]:
    hand = hand_of(match)
    own = seat == hand.seat
    if not own and decision in ("count", "defend", "arrange"):
        if not hand.skipped:
            yield "holds", "cards"
        yield "count", "number"
        return
    if not own and decision == "play":
        yield from _plays(match)
        return
    if own:
        moves = [str(move) for move in hand.view(seat).options()]
    else:
        moves = [*ANSWERS[decision][0]]
        if decision in ("offer", "draw"):
            pile = hand.discards[::-1] if hand.rules.draw.deep_draw else []
            moves += [f"take {card} ({depth} cards)" for depth, card in enumerate(pile, 1)][1:]
        if top := hand.discards[-1:]:
            moves = [f"{move} {top[0]}" if move in ("take", "buy") else move for move in moves]
    for move in sorted(moves, key=lambda move: move != "pass"):
        if (needs := _needs(match, Said(seat, move))) is not None:
            yield move, needs
    if own and decision == "defend" and not hand.shown[hand.claimant or 0]:
        yield "count", "number"


def _plays(match: Match) -> Iterator[tuple[str, Needs]]:
    """What another seat may do once it has drawn."""
    hand = hand_of(match)
    rules, view = hand.rules, hand.view(hand.mover)
    yield "discard", "card"
    if rules.finish.ending == "knock":
        yield "knock", "card"
        yield "knock", ""
    elif rules.finish.ending == "show":
        yield "show:", "cards"
        yield "show", ""
        yield "wrong show", "card"
    else:
        if melds_freely(view) or not view.down[view.seat]:
            yield "meld", "cards"
        if hand.melds and may_lay_off(view):
            yield "lay", "card"
            wilds = any(any(meld.wild) for meld in hand.melds)
            if wilds and rules.laying.free_wilds in ("opponent", "run"):
                yield "swap", "card"


def _needs(match: Match, said: Said) -> Needs | None:
    """What the move still lacks, or None if it cannot be made."""
    try:
        enter(match, said)
    except Incomplete as lacking:
        return "cards" if lacking.cards > 1 else "card"
    except IllegalMove:
        return None
    return ""


def cards_for(match: Match, line: str) -> Iterator[Card]:
    """The cards that could end the line, by counting: to trace them all could take a minute."""
    for card in CARDS:
        with suppress(RummyError):
            with suppress(Incomplete):
                then = match
                for _, entry, _ in read_lines([("", f"{line} {card}")], match):
                    then = enter(then, as_meant(then, entry) or entry, traced=False)[0]
            yield card


def prompt(match: Match) -> str:
    players, rules, me = match.players, match.rules, match.known_seat
    if match.standings.over:
        return f"{' and '.join(players[seat] for seat in match.standings.winners)} won the match."
    if not match.in_play:
        size, number = match.hand_size(match.next_first()), len(match.finished) + 1
        deal = rules.deal
        extra = f" ({size + 1} if you begin)" * deal.extra_card
        wanted = [f"your {size} cards{extra}"] if size else []
        wanted += ["the knock card"] * rules.turns_knock_card if deal.extra_card else ["the upcard"]
        wanted += ["the open joker"] * deal.open_joker
        return f"Enter the deal of hand {number}: {', '.join(wanted)} and who plays first."
    hand = hand_of(match)
    decision, seat = hand.pending[0]
    if seat != me and decision in ("count", "defend", "arrange"):
        return hand.cards_or_count(seat)
    if decision in ("defend", "arrange"):
        best = f"{players[seat]} to {decision}: '{decision}' lays your cards out at their best."
        if decision == "defend" and not hand.shown[hand.claimant or 0]:
            return f"{best} If you laid any off, say what the rest count, as in 'count 15'."
        return best
    if decision == "play":
        also = {"knock": "knock or ", "show": "show or ", "out": "meld, lay off or "}
        return f"{players[seat]} to {also[rules.finish.ending]}discard."
    return _who_may(match)


def _who_may(match: Match) -> str:
    """Seats with the same choices share a sentence."""
    hand, found = hand_of(match), choices(match)
    top = hand.discards[-1].subject if hand.discards else ""
    objects = {"take": top, "buy": top, "call": "rummy", "give": "a card"}
    unsaid = ("win", "pass") if hand.pending[0][0] in PASSABLE else ("win",)
    ways: dict[int, dict[str, None]] = {}
    for seat, action, _, _ in found:
        if action not in unsaid:
            ways.setdefault(seat, {})[f"{action} {objects.get(action, '')}".strip()] = None
    alike: dict[str, list[str]] = {}
    for seat, each in ways.items():
        alike.setdefault(" or ".join(each), []).append(match.players[seat])
    said = [f"{' or '.join(names)} may {way}." for way, names in alike.items()]
    if any(choice.action == "draw" and choice.seat == hand.seat for choice in found):
        said.append("Name the card that you draw, as in 'draw Jc'.")
    if winners := [choice.line for choice in found if choice.action == "win"]:
        said.append(f"To skip to the end, say who won, as in '{winners[0]}'.")
    return " ".join(said)
