"""Where every card lies when play begins: after a deal, or as someone set it up."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cache
from operator import sub
from typing import Any, Literal, NamedTuple

from rummylab.cards import CARDS, Card, Cards, besides
from rummylab.engine.scoring import Line
from rummylab.engine.standings import Standings
from rummylab.errors import RummyError
from rummylab.melds.meld import Group, Meld
from rummylab.rules import Rules

#: deal: from the very start, with any cut and upcard offer. draw: as a turn begins.
#: play: the player to move has drawn.
Phase = Literal["deal", "draw", "play"]


class _Unseen(Card):
    rank = suit = -1

    def __str__(self) -> str:
        return "?"

    __repr__ = __str__

    def __reduce__(self) -> Any:
        return "UNSEEN"


#: In a match that is followed from one seat, any card that the seat has not seen.
UNSEEN = int.__new__(_Unseen, len(CARDS))


class Position(NamedTuple):
    dealer: int
    mover: int
    hands: tuple[Cards, ...]
    stock: Cards  # the top card is first
    discards: Cards  # the top card is last
    open_joker: Card | None = None
    knock_card: Card | None = None  # turned aside to set the stakes, in a deal with no upcard
    # The rest is only for a position that was set up in mid-hand.
    phase: Phase = "deal"
    melds: tuple[Meld, ...] = ()
    owners: tuple[int, ...] = ()
    buys_left: tuple[int, ...] = ()  # empty for the full allowance
    taken: Card | None = None
    buried: range = range(0)  # the discards that were invented to shorten the stock
    dice: int | None = None  # an imagined hand keeps the real one's seed for the bots
    wild_only: bool = False  # a follower gave only the wild rank, so `open_joker` is any such card
    # What is remembered of the play so far, by seat. Everyone at the table saw it.
    picked_up: tuple[Cards, ...] = ()  # seen to be taken and still held, besides `taken`
    threw: tuple[Cards, ...] = ()  # oldest first
    turns: tuple[int, ...] | None = None  # those that each has finished, if they were given
    # What a position's line adds to that.
    first_upcard: Card | None = None  # it set the stakes, and may have been taken since
    played: tuple[int, ...] = ()  # what each put on the table, if not just their own melds
    lines: tuple[Line, ...] = ()  # scored so far, for an exact cut or for leaving the deal
    refills: int = 0  # how often the stock was made anew

    def seen_in_hand(self, seat: int) -> Cards:
        """The cards that everyone knows this seat to hold."""
        taken = [self.taken] if self.taken and seat == self.mover else []
        return Cards([*(self.picked_up[seat] if self.picked_up else ()), *taken])

    def still_in(self, playing: tuple[bool, ...]) -> tuple[bool, ...]:
        """Of the seats that are `playing`, those that have not left the deal."""
        left = {line.seat for line in self.lines if line.label != "exact cut"}
        return tuple(dealt and seat not in left for seat, dealt in enumerate(playing))

    @property
    def cards(self) -> list[Card]:
        piles = [*self.hands, self.stock, self.discards, *self.melds]
        cards = [card for pile in piles for card in pile]
        return [*cards, *filter(None, (self.open_joker, self.knock_card))]

    @property
    def upcard(self) -> Card | None:
        """The card that began the discards, or the one that was turned aside in its place."""
        return self.knock_card or self.first_upcard or next(iter(self.discards), None)


class Start(NamedTuple):
    """How a hand began, as one seat saw it."""

    rules: Rules  # the match's, with no open joker made wild
    before: Standings
    standing_cut: tuple[Line, ...] | None
    position: Position  # without the other hands, the stock, and the discards still buried
    counts: tuple[int, ...]
    stock: int
    # Whoever is asked to rejoin has seen every hand scored. Both of these go by seat.
    last_hands: tuple[Cards, ...] = ()
    arranged: tuple[tuple[Group, ...], ...] = ()
    played_by: tuple[str, ...] = ()  # as the match's record has it

    @property
    def turns_gone(self) -> int:
        """The turns that all players together had finished: as given, or as the cards imply."""
        position, rules = self.position, self.rules
        if position.turns is not None or position.phase == "deal":
            return sum(position.turns or ())
        allowed = map(rules.buys, self.before.steps)
        buys = sum(map(sub, allowed, position.buys_left))
        # A turn that begins at the stock adds a card to the discards, and a buy takes one away.
        draws = max(len(position.discards) + len(position.buried) - 1, 0) + buys
        draws += position.refills * (self.stock + draws)
        takes = sum(map(len, position.picked_up)) - buys
        tabled, throws = sum(map(len, position.melds)), [*map(len, position.threw)]
        if rules.draw.deep_draw:  # much of what is on the table came out of the discards
            likely = draws + tabled / 2
        else:
            likely = max(draws / draws_a_turn(rules), tabled, draws + takes)
        rounds = max(throws, default=0) - 1
        # An open pile after the offer of the upcard means that somebody took it.
        least = int(rules.draw.offer_upcard and not rules.deal.extra_card)
        return max(round(likely), sum(throws), rounds * sum(self.before.playing) + 1, least)

    def seen_from(self, seat: int, buried: range) -> Start:
        """This start, which shows every card, with those that the seat has not seen left out."""
        position, nothing = self.position, Cards()
        hands = tuple(hand if s == seat else nothing for s, hand in enumerate(position.hands))
        pile = Cards(position.discards[: buried.start] + position.discards[buried.stop :])
        seen = position._replace(
            hands=hands, stock=nothing, discards=pile, buried=buried, dice=None
        )
        return self._replace(position=seen)


def draws_a_turn(rules: Rules) -> float:
    """The share of turns that begin at the stock, as the expert plays."""
    return 0.7 if rules.draw.deep_draw else 1.0 if rules.draw.meld_top_discard else 0.82


def still_buried(buried: range, position: Position, rules: Rules, discards: int) -> range:
    """The invented discards that nobody can see, in a pile of so many `discards`."""
    if rules.draw.deep_draw:
        return range(0)
    foot = int(rules.upcard_at_foot and not position.first_upcard)  # it sets the stakes
    return range(max(buried.start, foot), min(buried.stop, discards - 1)) or range(0)


@cache
def left_of(seat: int, playing: tuple[bool, ...]) -> tuple[int, ...]:
    """The seats in play, going left from this one and ending with it."""
    count = len(playing)
    return tuple(s % count for s in range(seat + 1, seat + count + 1) if playing[s % count])


def deal(rules: Rules, standings: Standings, dealer: int, pack: Sequence[Card]) -> Position:
    """The pack dealt one card at a time, from the dealer's left."""
    order = left_of(dealer, standings.playing)
    dealt = len(order) * rules.hand_size(len(standings.playing), standings.steps[dealer])
    hands = [Cards()] * len(standings.playing)
    for first, seat in enumerate(order):
        hands[seat] = Cards(pack[first : dealt : len(order)])
    open_joker = pack[dealt] if rules.deal.open_joker else None
    upcard, *stock = pack[dealt + rules.deal.open_joker :]
    pile = Cards([upcard])
    if rules.deal.extra_card:
        hands[order[0]], pile = Cards(hands[order[0]] + pile), Cards()
    knock_card = stock.pop(0) if rules.turns_knock_card else None
    return Position(dealer, order[0], tuple(hands), Cards(stock), pile, open_joker, knock_card)


def check_dealt(position: Position, expected: Position) -> None:
    """Refuse a recorded deal that differs from a true one in anything but its shuffle."""

    def shape(p: Position) -> object:
        sizes = [len(pile) for pile in (*p.hands, p.stock, p.discards)]
        set_up = p[Position._fields.index("phase") :]
        return p.dealer, p.mover, sizes, p.open_joker is None, p.knock_card is None, set_up

    if shape(position) != shape(expected):
        raise RummyError(
            "This is not the deal that the rules call for: its dealer or sizes differ."
        )
    _check_pack(position, expected.cards)


def check_set_up(position: Position, rules: Rules, playing: tuple[bool, ...]) -> None:
    """Refuse a position that could not be played on by the seats that are `playing`."""
    players = len(playing)
    seats = (position.dealer, position.mover, *position.owners)
    sizes_agree = len(position.hands) == players and len(position.owners) == len(position.melds)
    by_seat = position.buys_left, position.picked_up, position.threw, position.played
    if not sizes_agree or {*map(len, by_seat), len(position.turns or ())} - {0, players}:
        raise RummyError(f"The position must have one hand for each of the {players} players.")
    if not all(seat in range(players) for seat in (*seats, *(n.seat for n in position.lines))):
        raise RummyError(f"Seats are numbered from 0 to {players - 1}.")
    if any(position.hands[s] or s in seats for s in range(players) if not playing[s]):
        raise RummyError("A player who is out of the pool has no cards, and no turn.")
    still_in = position.still_in(playing)
    if sum(still_in) < 2 or not still_in[position.mover]:
        raise RummyError("A deal needs two players who have not left it, one of them to move.")
    if min((position.refills, *position.played, *(position.turns or ()))) < 0:
        raise RummyError("No count of turns, reshuffles or points played is below zero.")
    if str(position.phase) not in ("deal", "draw", "play"):
        raise RummyError(f"phase must be 'deal', 'draw' or 'play', not {position.phase!r}.")
    if bool(position.open_joker) != rules.deal.open_joker:
        raise RummyError(f"{rules.title} has {'an' if rules.deal.open_joker else 'no'} open joker.")
    if bool(position.knock_card) != rules.turns_knock_card:
        raise RummyError(f"These rules turn {'a' if rules.turns_knock_card else 'no'} knock card.")
    no_upcard = position.phase == "deal" and rules.deal.extra_card
    if position.melds and rules.finish.ending != "out":
        raise RummyError(f"In {rules.title} no melds lie on the table during play.")
    _check_pack(position, rules.pack(players))
    for seat in left_of(-1, playing):
        hand = position.hands[seat]
        to_play = seat == position.mover and (position.phase == "play" or no_upcard)
        floats = rules.floats and seat in position.owners and not to_play
        if not hand and not floats:
            raise RummyError(f"Seat {seat} has no cards, so the hand would be over.")
        size = rules.hand_size(players) + int(to_play)
        if rules.finish.ending != "out" and len(hand) != size:
            extra = "extra card" if no_upcard else "card just drawn"
            drawn = f", counting the {extra}" if to_play else ""
            raise RummyError(f"Seat {seat} must hold {size} cards{drawn}, not {len(hand)}.")
        for card in besides(position.seen_in_hand(seat), hand) if position.picked_up else ():
            raise RummyError(f"Seat {seat} picked up {card.subject}, but does not hold it.")
    mover = position.hands[position.mover]
    if position.taken and (
        position.phase != "play" or position.taken not in mover or len(mover) < 2
    ):
        raise RummyError("taken= needs phase='play', and a hand with that card and another.")
    if no_upcard and position.discards:
        raise RummyError("With extra_card there is no upcard, so a deal has no discards.")
    if position.phase == "deal" and not position.discards and not no_upcard:
        raise RummyError("A deal needs an upcard among the discards.")


def _check_pack(position: Position, pack: Sequence[Card]) -> None:
    found, wanted = Counter(position.cards), Counter(pack)
    for card in (found - wanted) + (wanted - found):
        raise RummyError(f"There are {found[card]} of {card}, but the pack has {wanted[card]}.")
