"""One hand as it is entered on a score pad, and its score by the engine's rules."""

import re
from collections.abc import Sequence
from typing import NamedTuple, get_args

from rummylab.cards import ACE, Card, read_card
from rummylab.engine import Result, Standings
from rummylab.engine.scoring import Score, cut_line
from rummylab.engine.ways_to_win import go_out, knock, show
from rummylab.errors import CardError, RummyError
from rummylab.optimiser import capped
from rummylab.records.score_pad import counting
from rummylab.records.score_pad.counting import Count
from rummylab.rules import Rules

OUT, RUMMY, DOWN = "went out", "went rummy", "went down"
KNOCK, GIN, BIG_GIN = "knocked", "went gin", "went big gin"
BLIND, PURE_BLIND = "went out blind", "out blind, no wild"
WON, NO_TURN = "won", "had no turn"
_IN_ONE_TURN = (RUMMY, BLIND, PURE_BLIND)
_ENDERS = (OUT, *_IN_ONE_TURN, KNOCK, GIN, BIG_GIN, WON)
_LEAVERS: dict[str, show.Leaving] = {how: how for how in get_args(show.Leaving)}
#: After these, a player has no cards to count.
NOTHING_TO_COUNT = (OUT, *_IN_ONE_TURN, GIN, BIG_GIN, WON, *_LEAVERS)
#: No rule limits how often rummy is called on a player. Typed points allow for this many calls.
_CALLS = 2


class Seat(NamedTuple):
    """What was typed for one player. `did` is one of `choices`, and blank for the usual one."""

    left: str = ""
    did: str = ""
    played: str = ""


class Entry(NamedTuple):
    seats: tuple[Seat, ...]
    card: str = ""  # the open joker, or the first upcard
    cutter: int | None = None  # the seat that cut exactly
    rejoined: tuple[int, ...] = ()  # the seats that came back into the pool for this hand
    unchecked: bool = False  # it comes from a file of format 1, where any number was points


class Scored(NamedTuple):
    result: Result
    counts: tuple[Count, ...]
    before: Standings  # once anyone has rejoined
    remarks: tuple[str, ...]  # what may not be as the scorer meant


def choices(rules: Rules) -> dict[str, str]:
    """What a player can have done in a hand under these rules, and how the pad words it."""
    scoring = rules.scoring
    if rules.finish.ending == "knock":
        usual, offered = "defended", {KNOCK: True, GIN: True, BIG_GIN: rules.finish.big_gin}
    elif rules.finish.ending == "show":
        usual, offered = "lost", {WON: True, NO_TURN: scoring.deal_show}
        offered |= dict.fromkeys(_LEAVERS, True)
    else:
        doubles = scoring.score_by == "winnings" and scoring.going_rummy_doubles
        usual, offered = "has cards left", {OUT: True, RUMMY: doubles}
        offered[BLIND] = scoring.blind_bonus > 0 and not doubles
        offered[PURE_BLIND] = scoring.pure_blind_bonus > 0
    others = [did for did in offered if offered[did]]
    if rules.match.format == "own-steps":
        usual, others = "did not go down", [DOWN, *others]
    return {"": usual} | {did: did for did in others}


def card_asked(rules: Rules) -> str:
    """The name of the turned card that the score depends on, if there is one."""
    if rules.deal.open_joker:
        return "open joker"
    return "first upcard" if rules.upcard_sets_stakes else ""


def if_void(rules: Rules) -> str:
    """What to do about a hand that the stock ends with no score, if these rules have one."""
    if rules.draw.empty_stock == "void":
        return "If the stock ran down first, the hand is void: enter nothing, and deal again."
    if rules.draw.second_empty_stock == "replay":
        cut = ", with the first deal's cut" if rules.deal.cut_bonus else ""
        return f"If the stock ran out twice, enter only the replayed hand{cut}."
    return ""


def counts_played(rules: Rules) -> bool:
    return rules.finish.ending == "out" and rules.scoring.score_by == "melds"


def score_entry(entry: Entry, rules: Rules, players: Sequence[str], before: Standings) -> Scored:
    return _Hand(entry, rules, players, before).scored()


class _Hand:
    def __init__(self, entry: Entry, rules: Rules, names: Sequence[str], before: Standings) -> None:
        for seat in entry.rejoined:
            if seat in before.may_rejoin:
                before = before.after_answer(seat, rejoins=True)
            elif not before.playing[seat]:
                raise RummyError(f"{names[seat]} could not rejoin before this hand.")
        self.entry, self.rules, self.names, self.before = entry, rules, names, before
        self.remarks: list[str] = []
        self.spare_packs = int(rules.draw.second_empty_stock == "replay")
        self.seats = {n: seat for n, seat in enumerate(entry.seats) if before.playing[n]}
        self.card: Card | None = None
        if entry.card and rules.upcard_sets_stakes:
            self.card = read_card(entry.card)
        if entry.card and rules.deal.open_joker:
            self.rules = rules.with_wild(entry.card)
        pack = self.rules.pack(len(names), self.spare_packs)
        self.values = tuple(self.rules.values[card] for card in pack)
        # An ace on the table has two values. Counting both can only err towards allowing a score.
        aces = sum(card.rank == ACE for card in pack)
        self.played_values = self.values + (self.rules.low_ace_value,) * aces

    def scored(self) -> Scored:
        rules, entry = self.rules, self.entry
        self._check_form()
        ender = self._ender()
        held = [self._held(seat, ender) for seat in range(len(self.names))]
        played = [self._played(seat) for seat in range(len(self.names))]
        cards = [card for count in (*held, *played) for card in count.cards]
        rules.check_copies(cards, rules.packs(len(self.names)) + self.spare_packs)
        in_all = sum(count.points for count in (*held, *played))
        most = sum(self.played_values if counts_played(rules) else self.values)
        if in_all > most and not entry.unchecked:
            raise RummyError(f"That makes {in_all} points, and all the cards make {most} at most.")
        values = [count.points for count in held]
        if rules.finish.ending == "out":
            did = "" if ender is None else self.seats[ender].did
            on_table = [count.points for count in played]
            ending, winner, lines = go_out.score(
                rules, ender, values, on_table, did in _IN_ONE_TURN, no_wild=did == PURE_BLIND
            )
        else:
            assert ender is not None  # only melding can end with the stock
            settle = self._knock if rules.finish.ending == "knock" else self._show
            ending, winner, lines = settle(ender, values)
        if entry.cutter is not None:
            lines.insert(0, cut_line(rules, entry.cutter))
        down = tuple(n == ender or seat.did == DOWN for n, seat in enumerate(entry.seats))
        result = Result(ending, winner, tuple(lines), down)
        return Scored(result, tuple(held), self.before, tuple(self.remarks))

    def _check_form(self) -> None:
        entry, allowed = self.entry, choices(self.rules)
        if len(entry.seats) != len(self.names):
            raise RummyError(f"A hand needs a line for each of the {len(self.names)} players.")
        for n, (name, seat) in enumerate(zip(self.names, entry.seats, strict=True)):
            if seat.did not in allowed:
                raise RummyError(f"{name}: choose one of {', '.join(allowed.values())}.")
            if n not in self.seats and (seat.did in _ENDERS or n == entry.cutter):
                raise RummyError(f"{name} was out of the match before this hand.")
        if entry.cutter is not None and not self.rules.deal.cut_bonus:
            raise RummyError(f"An exact cut scores nothing in {self.rules.title}.")

    def _ender(self) -> int | None:
        """Who ended the hand. If nobody is marked, it is the one player with nothing left."""
        rules, ending = self.rules, self.rules.finish.ending
        marked = [n for n, seat in self.seats.items() if seat.did in _ENDERS]
        word = {"out": OUT, "knock": KNOCK, "show": WON}[ending]
        if len(marked) > 1:
            names = " and ".join(self.names[n] for n in marked)
            raise RummyError(f"Only one player ends a hand, but {names} are marked.")
        staying = [n for n, seat in self.seats.items() if seat.did not in _LEAVERS]
        empty = [n for n in staying if self.seats[n].left == "0" or len(staying) == 1]
        if marked or (len(empty) == 1 and ending != "knock"):
            return (marked or empty)[0]
        by_stock = "score" in (rules.draw.empty_stock, rules.draw.second_empty_stock)
        if ending == "out" and by_stock and not empty and all(s.left for s in self.seats.values()):
            return None
        raise RummyError(f"Who {word}? Choose it beside their name. {if_void(rules)}".strip())

    def _held(self, n: int, ender: int | None) -> Count:
        seat = self.seats.get(n)
        if seat is None:
            return Count(0)
        if seat.did in NOTHING_TO_COUNT or (n == ender and seat.did != KNOCK):
            if seat.left not in ("", "0"):
                did = seat.did or WON
                raise RummyError(f"{self.names[n]} ({did}) has nothing to count. Clear the box.")
            return Count(0)
        count = self._count(n, seat.left, held=True)
        if not self.entry.unchecked:
            self._check_held(n, count)
        return count._replace(points=capped(count.points, self.rules))

    def _check_held(self, n: int, count: Count) -> None:
        rules, name, most = self.rules, self.names[n], self._most_cards(n)
        if count.size > most and not rules.claims.call_rummy:
            raise RummyError(f"{name}: that is {count.size} cards, and a hand has {most} at most.")
        if rules.finish.ending == "out" and not (count.points or rules.floats or 0 in self.values):
            raise RummyError(f"{name} did not go out, and so must have some points left.")
        if rules.match.format == "own-steps" and self.seats[n].did != DOWN:
            dealt = self._dealt(n)
            if count.points < sum(sorted(self.values)[:dealt]) or 0 < count.size < dealt:
                self.remarks.append(f"{name} has less than a whole hand left. Did they go down?")

    def _played(self, n: int) -> Count:
        if n not in self.seats or not counts_played(self.rules):
            return Count(0)
        return self._count(n, self.seats[n].played, held=False)

    def _dealt(self, n: int) -> int:
        return self.rules.hand_size(len(self.names), self.before.steps[n])

    def _most_cards(self, n: int) -> int:
        """The most that a seat can be left holding."""
        rules = self.rules
        if rules.draw.deep_draw:
            return len(self.values)
        bought = rules.cards_bought(rules.buys(self.before.steps[n]))
        given = _CALLS * (len(self.names) - 1) if rules.claims.call_rummy else 0
        return min(self._dealt(n) + bought + given, len(self.values))

    def _count(self, n: int, text: str, *, held: bool) -> Count:
        name, rules = self.names[n], self.rules
        if not text:
            what = "left" if held else "played"
            raise RummyError(f"{name}: type the cards {what} or their points, or 0 for none.")
        # In format 1, brackets and quotes marked no groups.
        cards = re.sub(r"""[][()'"]""", " ", text) if self.entry.unchecked else text
        try:
            if counting.is_points(text):
                count = self._points(n, text, held=held)
            elif rules.deal.open_joker and not self.entry.card:
                raise RummyError("Which card was the open joker? Its rank is wild.")
            elif held:
                count = counting.count_held(cards, rules, self._dealt(n))
            else:
                count = counting.count_played(cards, rules)
        except CardError as error:
            raise CardError(f"{name}: {error}") from None
        self.remarks += [f"{name}: {remark}" for remark in count.remarks]
        return count

    def _points(self, n: int, text: str, *, held: bool) -> Count:
        values = self.values if held else self.played_values
        possible = counting.possible_points(values, self._most_cards(n) if held else len(values))
        possible |= {capped(max(possible), self.rules)}
        if not self.entry.unchecked:
            return counting.count_points(text, self.rules, possible)
        points = sum(map(int, text.split("+")))
        doubts = () if points in possible else (f"no cards make {points}. It is kept as saved.",)
        return Count(points, remarks=doubts)

    def _knock(self, knocker: int, values: list[int]) -> Score:
        rules = self.rules
        if rules.upcard_sets_stakes and self.card is None:
            raise RummyError("Which card was the first upcard? Type it with its suit, such as 7s.")
        if values[knocker] > (limit := rules.knock_limit(self.card)):
            raise RummyError(
                f"{self.names[knocker]} has deadwood of {values[knocker]}, but a knock needs "
                f"{limit} or less. Type only the unmelded cards, or put / between the melds."
            )
        return knock.score(
            rules,
            knocker,
            values[knocker],
            values[1 - knocker],
            big_gin=self.seats[knocker].did == BIG_GIN,
            doubled=rules.doubled(self.card),
        )

    def _show(self, winner: int, values: list[int]) -> Score:
        losers = {n: _LEAVERS.get(seat.did) for n, seat in self.seats.items() if n != winner}
        lines = []
        for n, left in losers.items():
            if left:
                lines.append(show.score_leaving(self.rules, n, left))
                continue
            lines.append(show.score_loser(n, values[n]))
            if self.seats[n].did == NO_TURN and values[n]:
                lines.append(show.score_deal_show(n, values[n]))
        return Score("last player" if all(losers.values()) else "show", winner, lines)
