"""A position from text, with the cards that nobody named filled in at random."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import Any, cast

from rummylab.cards import (
    ACE,
    CARDS,
    JOKER,
    Card,
    Cards,
    CardsLike,
    besides,
    plain,
    read_card,
    read_cards,
    without,
)
from rummylab.engine.match import Match
from rummylab.engine.past import Past
from rummylab.engine.position import Phase, Position, left_of
from rummylab.engine.seats import read_players, read_seat
from rummylab.engine.standings import Standings
from rummylab.errors import CardError, RummyError, is_blank, whole_number
from rummylab.melds.groups import read_groups
from rummylab.melds.laying import ways_to_lay
from rummylab.rules import Rules

#: Something for each seat: a list in seat order, or a dict by name or seat.
BySeat = Sequence[Any] | Mapping[Any, Any]


def set_up(
    rules: Rules,
    hands: BySeat,
    seed: int,
    *,
    players: object,
    melds: BySeat,
    discards: CardsLike | None,
    stock: CardsLike,
    stock_size: int | None,
    wild: object,
    step: int | BySeat | None,
    turn: int | str,
    phase: Phase | None,
    taken: Card | str | None,
    buys_left: int | BySeat | None,
    totals: BySeat,
    picked_up: BySeat,
    threw: BySeat,
    turns: int | BySeat | None,
) -> Match:
    """See `rummylab.position`, which documents the arguments."""
    hands, melds = ([each] if isinstance(each, str) else plain(each) for each in (hands, melds))
    names = read_players(_players_of(players, rules, hands, picked_up, threw, melds, totals), rules)
    match = Match(rules, names, seed, start=standings_from(rules, names, step, totals))
    mover, seats = read_seat(turn, names), range(len(names))

    groups = [
        (group, seat)
        for seat, text in enumerate(_by_seat(melds, names, "melds"))
        for group in read_groups("" if text is None else text)
    ]
    wanted = _by_seat(hands, names, "hands")
    counted = [n is None or (isinstance(n, int) and not isinstance(n, Card)) for n in wanted]
    given = [read_cards("" if counted[seat] else wanted[seat]) for seat in seats]
    pile, top = (read_cards("" if cards is None else cards) for cards in (discards, stock))
    taken = None if taken is None else read_card(taken)
    just_took = [[taken] if taken and seat == mover else [] for seat in seats]
    picked = list(map(besides, _seen(picked_up, names, mover, "picked_up"), just_took))
    thrown = _seen(threw, names, mover, "threw")
    rules.check_copies(set(read_cards(thrown)))
    counts = _ways_to_count(turns, names, mover, rules)
    remembered = any((*picked, *thrown, *counts))

    size = rules.hand_size(len(names), match.standings.steps[mover])
    fixed = rules.finish.ending != "out"
    if phase is None:
        drawn = taken or (fixed and len(given[mover]) > size)
        unplayed = not (groups or pile[1:] or stock_size is not None or any((*picked, *thrown)))
        first = counts[0] == (0,) * len(names) and unplayed
        # Whoever lacks the extra card plays second.
        as_dealt = not (taken or len(given[mover]) == size) if rules.deal.extra_card else not drawn
        phase = "deal" if first and as_dealt else "play" if drawn else "draw"
    phase = cast("Phase", str(phase))
    no_upcard = phase == "deal" and rules.deal.extra_card
    melded = [card for group, _ in groups for card in group.cards]
    sizes, buys = [], buys_of(buys_left, match)
    for seat in seats:
        on_table = sum(len(group.cards) for group, owner in groups if owner == seat)
        allowed = rules.buys(match.standings.steps[seat])
        bought = rules.cards_bought(allowed - buys[seat]) if buys and remembered else 0
        usual = max(size + bought * counted[seat] - on_table, 1)
        usual += seat == mover and (phase == "play" or no_upcard)
        # Where cards go on the table, text is the whole hand, unless too few can have left it.
        gone = len(melded) if on_table or not rules.melds_first else 0
        fewer = gone and (seat == mover or len(given[seat]) + gone >= size)
        fewer = fewer or (rules.claims.call_rummy and len(melded) > on_table)
        if counted[seat] and wanted[seat] is not None:
            sizes.append(whole_number(wanted[seat], "A hand's size"))
        elif counted[seat] or fixed or (remembered and not fewer):
            sizes.append(max(usual, len(given[seat]), 0 if fixed else len(picked[seat])))
        else:
            sizes.append(len(given[seat]))
        unnamed = besides([*picked[seat], *just_took[seat]], given[seat])
        if len(given[seat]) + len(unnamed) <= sizes[seat]:
            given[seat] = Cards(given[seat] + unnamed)
        elif picked[seat]:
            raise RummyError(
                f"{names[seat]} holds {sizes[seat]} cards, which leaves no room for {unnamed}. "
                "picked_up= is for the cards that are still held."
            )

    spare = Spare.besides([given, melded, pile, top], match)
    # Chance should put no thrown card in a hand, nor turn one.
    spare.sort(key=lambda card: not any(card in cards for cards in thrown))
    open_joker = spare.open_joker(wild, melded)
    tabled = [(ways_to_lay(group, rules.with_wild(open_joker))[0], seat) for group, seat in groups]
    # A hand of no stated size has laid off any cards that the stock and the discards need.
    needed = 0 if stock_size is None else whole_number(stock_size, "stock_size")
    needed += (discards is None) - len(top)
    for _ in range(needed + sum(sizes) - sum(map(len, given)) - len(spare) if groups else 0):
        if open_ := [s for s in seats if wanted[s] is None and sizes[s] > max(len(given[s]), 1)]:
            sizes[max(open_, key=sizes.__getitem__)] -= 1
    held = tuple(map(spare.fill, given, sizes))
    knock_card, most = None, len(top) + len(spare)
    if stock_size is not None:
        stock_size = whole_number(stock_size, "stock_size", len(top), most)
    if rules.turns_knock_card:  # it is named as an upcard would be, before the other discards
        named = len(pile) > (0 if no_upcard or stock_size == most else 1)
        knock_card, *rest = pile if named else spare.take(1) + pile
        pile = Cards(rest)
    position = Position(
        dealer=left_of(mover, match.standings.playing)[-2],
        mover=mover,
        hands=held,
        stock=Cards((*top, *spare)),
        discards=pile,
        open_joker=open_joker,
        knock_card=knock_card,
        phase=phase,
        melds=tuple(meld for meld, _ in tabled),
        owners=tuple(seat for _, seat in tabled),
        buys_left=buys,
        taken=taken,
        picked_up=tuple(picked) if any(picked) else (),
        threw=tuple(thrown) if any(thrown) else (),
    )
    hidden = [seat for seat in seats if len(given[seat]) < sizes[seat]]
    no_top, refusals = discards is None and not no_upcard, []
    for each in counts:
        try:
            past = Past(position._replace(turns=each), match)
            laid = _with_pile(past, match, top, stock_size, no_top, hidden)
            Past(laid, match).check(stock_size)
        except RummyError as refusal:
            refusals.append(refusal)
        else:
            match.deal(laid)
            return match
    raise refusals[0]


def _ways_to_count(
    turns: object, names: tuple[str, ...], mover: int, rules: Rules
) -> list[tuple[int, ...] | None]:
    """One number is the mover's turns. Those who play earlier in a round have had one more."""
    turns = {mover: turns} if isinstance(plain(turns), int | float) else turns
    most, count, said = rules.finish.turn_limit, len(names), _by_seat(turns, names, "turns")
    given = {s: whole_number(n, "turns", 0, most) for s, n in enumerate(said) if n is not None}
    if (usual := max(given.values(), default=None)) is None:
        return [None]
    return [
        tuple(given.get(s, rounds + ((mover - s - 1) % count < earlier)) for s in range(count))
        for rounds in ([usual] if given.get(mover, 0) == usual else [usual, usual - 1])
        for earlier in range(count)
    ]


def _with_pile(
    past: Past, match: Match, top: Cards, stock_size: int | None, no_top: bool, hidden: list[int]
) -> Position:
    """The position with its discards made up from the stock: those thrown, and then any others."""
    position, rules, refills = past.position, match.rules, 0
    spare, pile = Spare(position.stock[len(top) :], rules), position.discards
    room = max(len(position.stock) - (stock_size or len(top)), 0)
    thrown = spare.pick(past.thrown(spare, room, hidden))
    room = int(min(room, past.most_discards - len(pile))) - len(thrown)
    if position.threw:
        match.luck.stream("thrown").shuffle(spare)
        on_top = thrown and thrown[-1:] == position.threw[position.mover - 1][-1:]
        no_top = no_top and bool(position.taken or not on_top)
    may_be_bare = position.phase == "play" or any(past.most_bought)
    if no_top and (room > 0 or not (position.turns or thrown or may_be_bare)):
        pile, room = spare.take(1), room - 1
    foot = bool(thrown) and rules.upcard_at_foot
    if foot and not pile[1:]:  # a thrown card is not the upcard
        thrown, foot = Cards(spare.take(room > 0) + thrown), False
    pile = Cards(pile[:foot] + thrown + pile[foot:])
    # Where any discard may be drawn, a player sees them all, so a list of them is the whole pile.
    whole = rules.draw.deep_draw and len(position.discards) > 1
    if stock_size is None and position.turns is not None and position.phase != "deal" and not whole:
        refills, likely = past.likely_stock()
        least = 0 if refills else len(top) + len(spare) + len(pile) - int(past.most_discards)
        stock_size = min(max(likely, least, len(top)), len(top) + len(spare))
    buried = range(0)
    if stock_size is not None:
        pile, buried = spare.bury(pile, stock_size, len(top))
    stock = Cards((*top, *spare))
    return position._replace(discards=pile, stock=stock, buried=buried, refills=refills)


class Spare(list[Card]):
    """The cards that nobody named. They are handed out from the end."""

    def __init__(self, cards: Iterable[Card], rules: Rules) -> None:
        super().__init__(cards)
        self._rules = rules

    @classmethod
    def besides(cls, named: object, match: Match) -> Spare:
        rules, cards, seats = match.rules, read_cards(named), len(match.players)
        rules.check_copies(cards, rules.packs(seats))
        return cls(match.luck.shuffled(without(rules.pack(seats), cards), "set-up"), rules)

    def take(self, count: int) -> Cards:
        if count > len(self):
            raise RummyError(f"The position needs {count} more cards, but only {len(self)} remain.")
        return Cards(self.pop() for _ in range(count))

    def pick(self, cards: Sequence[Card]) -> Cards:
        self[:] = without(self, cards)
        return Cards(cards)

    def fill(self, hand: Cards, size: int) -> Cards:
        return Cards(hand + self.take(size - len(hand)))

    def bury(self, pile: Cards, stock_size: object, named: int) -> tuple[Cards, range]:
        """The pile over all that a stock of this size leaves, and where those cards lie in it."""
        kept = whole_number(stock_size, "stock_size", named, named + len(self)) - named
        foot = int(self._rules.upcard_at_foot and len(pile) > 1)
        buried = range(foot, foot + len(self) - kept)
        return Cards(pile[:foot] + self.take(len(buried)) + pile[foot:]), buried

    def open_joker(self, wild: object, melded: list[Card]) -> Card | None:
        rank = self._rules.with_wild(wild).open_rank
        if not self._rules.deal.open_joker:
            return None
        if rank is None:
            # Left to chance, it should not turn the cards of the given melds wild.
            ranks = {card.rank for card in melded}
            apart = [n for n, c in enumerate(self) if (ACE if c is JOKER else c.rank) not in ranks]
            return self.pop(apart[-1]) if apart else self.take(1)[0]
        try:
            choices = [read_card(str(wild))]
        except CardError:
            choices = [card for card in CARDS if card.rank == rank] + [JOKER] * (rank == ACE)
        for card in choices:
            if card in self:
                return self.pick([card])[0]
        raise CardError(f"No {wild} is left in the packs to be the open joker.")


def _players_of(players: object, rules: Rules, hands: object, *others: object) -> object:
    """The table that is called for. A seat with no name takes any that only `others` use."""
    if isinstance(plain(players), Iterable):
        return players
    keys = list(hands) if isinstance(hands, Mapping) else []
    seats = [key + 1 for key in keys if isinstance(key, int)]
    needed = max(rules.deal.min_players, len(hands) if isinstance(hands, Sized) else 0, *seats)
    numbered = read_players(needed if players is None else players, rules)
    if seats or not keys or (players is not None and set(keys) <= set(numbered)):
        return numbered
    used = (key for each in others if isinstance(each, Mapping) for key in each)
    taken = {str(name).lower() for name in (*keys, *numbered)}
    new = {k.lower(): k for k in used if isinstance(k, str) and k.lower() not in taken}
    names = [*keys, *new.values()]
    if players is None and not keys[1:]:  # nothing else says how many play
        numbered = read_players(min(max(len(names), needed), rules.deal.max_players), rules)
    return [*names[: len(numbered)], *numbered[len(names) :]]


def _seen(cards: object, names: tuple[str, ...], mover: int, what: str) -> list[Cards]:
    """By seat, the cards that it picked up or threw. Of two players, text is the other one's."""
    if isinstance(cards, str | Cards) and len(names) == 2:
        cards = {1 - mover: cards}
    return [read_cards("" if each is None else each) for each in _by_seat(cards, names, what)]


def buys_of(buys_left: object, match: Match) -> tuple[int, ...]:
    """By seat, the buys that are left. Nothing, if they are not given."""
    given = _by_seat(buys_left, match.players, "buys_left")
    pairs = zip(given, map(match.rules.buys, match.standings.steps), strict=True)
    left = (most if n is None else whole_number(n, "buys_left", 0, most) for n, most in pairs)
    return () if all(n is None for n in given) else tuple(left)


def _by_seat(values: object, names: tuple[str, ...], what: str) -> list[Any]:
    """One value for each seat, None where none is given. A lone number serves every seat."""
    values = plain(values)
    if isinstance(values, Mapping):
        seated = {read_seat(seat, names): plain(value) for seat, value in values.items()}
        return [seated.get(seat) for seat in range(len(names))]
    if values is None or isinstance(values, int | float):
        return [values] * len(names)
    if not isinstance(values, list | tuple) or len(values) > len(names):
        raise RummyError(
            f"Give {what} as a list with one entry for each of the {len(names)} players, "
            f"or as a dict by name, not {values!r:.60}."
        )
    return [*map(plain, values), *[None] * (len(names) - len(values))]


def standings_from(rules: Rules, names: tuple[str, ...], step: object, totals: BySeat) -> Standings:
    """The standings of a match that starts at this `step` and on these `totals`."""
    start = Standings.start(len(names))
    if not is_blank(step):
        each = [step] * len(names) if isinstance(step, str) else step
        steps = [rules.step_number(1 if n is None else n) for n in _by_seat(each, names, "step")]
        if rules.match.format == "steps" and len(set(steps)) > 1:
            raise RummyError(f"In {rules.title} everyone plays the same step, so give one number.")
        start = start._replace(steps=tuple(steps))
    most = rules.match.pool_limit - 1 if rules.match.format == "pool" else None
    given = [0 if total is None else total for total in _by_seat(totals, names, "totals")]
    points = [whole_number(total, "A total", -(10**6), most) for total in given]
    return start._replace(totals=tuple(points))
