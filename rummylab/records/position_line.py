"""A view as one line of text, and the match that such a line sets up. docs/formats.md has its form.

A line gives the latest moment that a position can hold, which is before or just after a draw, and
then any moves since. The referee plays those again, so no line has to spell out a turn's duties.
"""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any, get_args
from urllib.parse import quote, unquote

from rummylab.cards import RANKS, Cards, besides, read_card, read_cards
from rummylab.engine import Match, Move, Phase, Position, View, read_move, read_players, read_seat
from rummylab.engine.hand import Hand
from rummylab.engine.hidden.imagining import imagine
from rummylab.engine.hidden.inference import CardTracker, known_cards
from rummylab.engine.melding import table_value
from rummylab.engine.past import Past
from rummylab.engine.position import left_of
from rummylab.engine.scoring import cut_line
from rummylab.engine.set_up import Spare, buys_of
from rummylab.engine.ways_to_win.show import Leaving, score_leaving
from rummylab.errors import RummyError
from rummylab.melds.groups import read_groups
from rummylab.melds.laying import stated, ways_to_lay
from rummylab.melds.meld import Group
from rummylab.records.jsonl.lines import MatchLine
from rummylab.records.jsonl.reading import start_in
from rummylab.records.plain.heading import read_heading
from rummylab.rules.sheet import as_arguments, house_changes

_LEAVING = get_args(Leaving)
_PHASES: dict[str, Phase] = {"start": "deal", "draw": "draw", "play": "play"}
#: What may be said of a seat and of the table: a word, then a number, some cards or nothing.
_NUMBERS = "turns|step|buys left|played|total|won|hand|scored|stock|reshuffles"
_FACT = re.compile(
    rf"({_NUMBERS}) (-?[0-9]{{1,9}})|(took|picked up|threw|wild|upcard|discards|next) (.+)"
    rf"|(out|exact cut|{'|'.join(_LEAVING)})()",
    re.IGNORECASE,
)
_OF_THE_TABLE = {"hand", "scored", "stock", "reshuffles", "wild", "upcard", "discards", "next"}
_STRAIGHT = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
#: In a name or a title: what parts a line, and what a chat would change.
_UNSAFE = re.compile(r"[;%`\u2018\u2019\u201c\u201d]|[^\S ]|^ | $|(?<= ) ")
_TURN_TAKEN = "draw", "take", "meld", "lay", "swap", "discard", "show"


def line_of(view: View) -> str:
    """See `View.line`."""
    if view.decision in (None, "cut", "rejoin", "count"):
        when = "is not dealt until after the cut" if view.decision == "cut" else "is over"
        raise RummyError(f"The hand {when}, so there is no position to write down.")
    world, history = imagine(view, 0).record, view.history
    turns = [*(event.turn for event in history), view.turn]
    for made in range(len(history), -1, -1):
        last = history[made - 1] if made else None
        if last and last.turn == turns[made] and last.move.action not in ("draw", "take"):
            continue
        hand = Match.resume(world, 1, made).hand
        if hand.pending[0][0] in ("offer", "draw", "play"):
            line = "; ".join(_clauses(view, hand))
            with suppress(RummyError):
                if _essence(read_line(line, 0).hand.view(view.seat)) == _essence(view):
                    return line
        if turns[made] < view.turn - 1:
            break
    raise RummyError("This moment rests on cards that a line cannot give. Try a move later.")


def _essence(view: View) -> object:
    closed = view.pile_closed and view.decision == "draw"
    turn = view.decider, view.decision, view.mover, view.duties, closed
    return turn, sorted(view.hand), view.counts, view.stock, view.top, view.melds


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda found: quote(found[0]), text)


def _said(facts: dict[str, object]) -> list[str]:
    return [word if value is True else f"{word} {value}" for word, value in facts.items() if value]


def _clauses(view: View, hand: Hand) -> Iterator[str]:
    """`hand` is an earlier moment of a world for the view. Only what the seat saw is read."""
    rules, seen, start = view.start.rules, hand.view(view.seat), view.start.position
    names = [_escaped(name).replace(":", quote(":")) for name in view.players]
    since = view.history[len(hand.events) :]
    if view.packs != rules.packs(len(names)):  # the hand is being replayed with another pack
        rules = rules.changed({"packs": view.packs})
    house = house_changes(rules) | ({"title": rules.title} if rules.name != rules.base else {})
    yield _escaped(", ".join(filter(None, [rules.base, as_arguments(house)])))
    for seat, name in enumerate(names):
        count = f"{seen.counts[seat]} card{'s' * (seen.counts[seat] != 1)}"
        cards = seen.hand if seat == view.seat and seen.hand else count
        yield f"{name}: {', '.join([str(cards), *_said(_of_seat(seat, seen, hand))])}"
    for owner, melds in groupby(zip(seen.owners, seen.melds, strict=True), itemgetter(0)):
        groups = (str(stated(meld, view.rules)) for _, meld in melds)
        yield f"{names[owner]} melded {' / '.join(groups)}"
    before, buried = view.start.before, start.buried
    drawn = (t.cards for e in since for t in e.transfers if t[:2] == ("stock", view.seat))
    yield from _said({
        "hand": before.hands_dealt and before.hands_dealt + 1,
        "scored": before.hands_scored != before.hands_dealt and str(before.hands_scored),
        "wild": RANKS[view.rules.open_rank or 0] if start.wild_only else view.open_joker,
        "upcard": rules.upcard_sets_stakes and start.upcard,
        "discards": Cards(seen.discards[: buried.start] + seen.discards[buried.stop :]),
        "stock": str(seen.stock),
        "reshuffles": hand.refills,
        "next": read_cards(list(drawn)),
    })  # fmt: skip
    begun = start.phase != "deal" or any(event.move.action != "cut" for event in seen.history)
    phase = "play" if seen.decision == "play" else "draw"
    yield f"{names[seen.mover]} to {phase if begun else 'start'}"
    yield from (f"{names[event.seat]}: {event.move}" for event in since)


def _of_seat(seat: int, seen: View, hand: Hand) -> dict[str, object]:
    rules, start, before = seen.rules, seen.start.position, seen.start.before
    if not before.playing[seat]:
        return {"out": True, "total": before.totals[seat], "won": before.hands_won[seat]}
    # What the others know of the viewer's own cards is in any of their views.
    known = known_cards(hand.view(seat - 1 if seat else 1) if seat == seen.seat else seen)[seat]
    took = CardTracker(seen).taken if seat == seen.mover and seen.decision == "play" else None
    events = [event for event in seen.history if event.seat == seat]
    thrown = [t.cards for e in events for t in e.transfers if t[:2] == (seat, "discards")]
    turns = len({e.turn for e in events if e.move.action in _TURN_TAKEN} - {seen.turn})
    counted = start.turns is not None or start.phase == "deal"
    melds = [meld for meld, owner in zip(seen.melds, seen.owners, strict=True) if owner == seat]
    buys, played = seen.buys_left[seat], seen.played[seat]
    return {
        "took": took,
        "picked up": besides(known, [took] if took else []),
        "threw": read_cards([start.threw[seat] if start.threw else (), thrown]),
        "turns": counted and str(turns + (start.turns[seat] if start.turns else 0)),
        **{line.label: True for line in hand.lines if line.seat == seat},
        "step": bool(rules.contracts) and seen.steps[seat],
        "buys left": buys != rules.buys(seen.steps[seat]) and str(buys),
        "played": played != table_value(melds, rules) and str(played),
        "total": before.totals[seat],
        "won": before.hands_won[seat],
    }


def read_line(line: str, seed: int) -> Match:
    """The match that a line sets up. `seed` deals the cards that it does not name."""
    said = _Line(line)
    dealt = max(said.table.get("hand", 1) - 1, 0)
    standings = MatchLine(
        said.names, seed, 1, totals=said.each("total", 0), steps=said.each("step", 1),
        hands_dealt=dealt, hands_scored=said.table.get("scored", dealt),
        hands_won=said.each("won", 0), out=tuple(said.who("out") if dealt else ()),
    )  # fmt: skip
    match = Match(said.rules, said.names, seed, start=start_in(standings, said.rules))
    match.deal(position := said.position(match))
    if said.rules.finish.ending == "out":  # guessed sizes of hands need not fit the turns
        position = position._replace(turns=None)
    Past(position, match).check(said.table.get("stock"))
    for seat, move in said.moves:
        if not match.in_play or seat != match.hand.pending[0][1]:
            raise RummyError(f"It is not for {said.names[seat]} to {move} there.")
        if move.action in ("show", "give") and not move.card:  # it went face down, so any will do
            move = move._replace(card=next(iter(besides(match.hand.hands[seat], move.cards)), None))
        match.play(move)
    return match


class _Line:
    """What a line says of each of the `seats`, and of the `table`, by each fact's word."""

    def __init__(self, line: str) -> None:
        text = " ".join(line.translate(_STRAIGHT).split()).strip("'\"` .")
        game, *clauses = [clause.strip() for clause in text.split(";") if clause.strip()] or [""]
        self.rules = read_heading(f"game {unquote(game) or None}", ())["variant"]
        self.seats: list[dict[str, Any]] = []
        self.table: dict[str, Any] = {}
        self.groups, self.moves, typed = list[tuple[Group, int]](), list[tuple[int, Move]](), []
        while clauses and ":" in clauses[0]:
            name, _, said = clauses.pop(0).partition(":")
            cards, *facts = (part.strip() for part in said.split(","))
            count = re.fullmatch("([0-9]{1,3}) cards?", cards)
            hand: dict[str, Any] = {"count": int(count[1])} if count else {"cards": cards}
            self.seats.append(hand | dict(_fact(fact, of_table=False) for fact in facts))
            typed.append(name.strip())
        self.names = read_players(map(unquote, typed), self.rules)
        who, turn = f"({'|'.join(map(re.escape, typed))})", None
        for clause in clauses:
            if turn:
                name, _, move = (part.strip() for part in clause.partition(":"))
                self.moves.append((read_seat(unquote(name), self.names), read_move(move)))
            elif melded := re.fullmatch(f"{who} melded (.+)", clause):
                self.groups += [(group, typed.index(melded[1])) for group in read_groups(melded[2])]
            elif not (turn := re.fullmatch(f"{who} to ({'|'.join(_PHASES)})", clause)):
                self.table.update([_fact(clause, of_table=True)])
        if not turn:
            raise RummyError("This line is cut short: it lacks whose turn it is, as 'Me to draw'.")
        self.mover, self.phase = typed.index(turn[1]), _PHASES[turn[2]]

    def each(self, word: str, usual: object = None) -> tuple[Any, ...]:
        return tuple(seat.get(word, usual) for seat in self.seats)

    def who(self, word: str) -> list[int]:
        return [n for n, seat in enumerate(self.seats) if word in seat]

    def position(self, match: Match) -> Position:
        table, rules = self.table, self.rules
        given, took, picked, threw = (
            tuple(map(read_cards, self.each(word, "")))
            for word in ("cards", "took", "picked up", "threw")
        )
        hands = [cards or Cards(a + b) for cards, a, b in zip(given, picked, took, strict=True)]
        pile, top = (read_cards(table.get(word, "")) for word in ("discards", "next"))
        upcard = read_card(table["upcard"]) if "upcard" in table else None
        knock_card = upcard if rules.turns_knock_card else None
        melded = [card for group, _ in self.groups for card in group.cards]
        spare = Spare.besides([hands, melded, pile, top, knock_card or ()], match)
        open_joker = spare.open_joker(table.get("wild"), melded)
        counts = {seat: self.seats[seat]["count"] for seat in self.who("count")}
        for seat, count in counts.items():  # a hidden hand needs the cards that it goes on to play
            own = (m for s, m in self.moves if s == seat and m.action not in ("take", "buy"))
            plays, held = read_cards([move.cards for move in own]), hands[seat]
            needed = Counter(besides(plays, held)) & Counter(spare)
            hands[seat] = Cards(held + spare.pick([*needed.elements()][: count - len(held)]))
        hands = [spare.fill(hand, counts.get(seat, 0)) for seat, hand in enumerate(hands)]
        pile, buried = spare.bury(pile, table.get("stock", len(top) + len(spare)), len(top))
        rules = rules.with_wild(open_joker)
        melds = [(ways_to_lay(group, rules)[0], seat) for group, seat in self.groups]
        played = (
            seat.get("played", table_value([meld for meld, owner in melds if owner == n], rules))
            for n, seat in enumerate(self.seats)
        )
        lines = [cut_line(rules, seat) for seat in self.who("exact cut")]
        lines += [score_leaving(rules, seat, how) for how in _LEAVING for seat in self.who(how)]
        return Position(
            left_of(self.mover, match.standings.playing)[-2], self.mover, tuple(hands),
            Cards((*top, *spare)), pile, open_joker, knock_card, self.phase,
            melds=tuple(meld for meld, _ in melds),
            owners=tuple(seat for _, seat in melds),
            buys_left=buys_of(self.each("buys left"), match),
            taken=next(iter(took[self.mover]), None),
            buried=buried,
            picked_up=picked if any(picked) else (),
            threw=threw if any(threw) else (),
            turns=self.each("turns", 0) if self.phase == "deal" or self.who("turns") else None,
            first_upcard=None if knock_card else upcard,
            played=tuple(played) if self.who("played") else (),
            lines=tuple(lines),
            refills=table.get("reshuffles", 0),
        )  # fmt: skip


def _fact(text: str, of_table: bool) -> tuple[str, Any]:
    found = _FACT.fullmatch(text)
    word, value = [part for part in found.groups() if part is not None] if found else ("", "")
    word = word.lower()
    if not word or (word in _OF_THE_TABLE) != of_table:
        raise RummyError(f"{text!r:.60} has no meaning there in a position's line.")
    return word, int(value) if found and found[1] else value
