"""What is remembered of the play before a position: where it leaves the cards, and if it can be.

A memory is partial, so only what no play at all could lead to is refused.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection
from math import inf

from rummylab.cards import Card, Cards, besides, labels, without
from rummylab.engine.match import Match
from rummylab.engine.position import Position, draws_a_turn, left_of
from rummylab.errors import RummyError
from rummylab.rules.settings import UNLIMITED


class Past:
    """The past of a `position` that is to begin this `match`."""

    def __init__(self, position: Position, match: Match) -> None:
        self.position, self.names = position, match.players
        self.rules = rules = match.rules.with_wild(position.open_joker)
        seats, steps = range(len(self.names)), match.standings.steps
        dealt = sum(match.standings.playing) * max(rules.hand_size(len(seats), n) for n in steps)
        aside = bool(position.open_joker) + bool(position.knock_card)
        self.first_stock = max(len(position.cards) - dealt - aside - 1, 1)
        self.turns = inf if position.turns is None else sum(position.turns)
        self.picked = [position.seen_in_hand(seat) for seat in seats]
        # A card that was given after a call of rummy is known too, but came from no pile.
        self.gifts = rules.claims.call_rummy and bool(position.melds)
        self.takes = 0 if self.gifts else sum(map(len, self.picked))
        allowed = [rules.buys(step) for step in steps]
        left = position.buys_left or allowed
        self.bought = [most - now for most, now in zip(allowed, left, strict=True)]
        counted = position.buys_left and UNLIMITED not in allowed
        self.most_bought = self.bought if counted else allowed

    @property
    def most_discards(self) -> float:
        """The upcard and a card for each turn, less those that were picked up."""
        return (not self.rules.deal.extra_card) + self.turns - self.takes

    @property
    def most_drawn(self) -> float:
        """The most cards that can have left the stock."""
        begun = max(self.turns + (self.position.phase == "play") - self.rules.deal.extra_card, 0)
        buys = min(sum(self.most_bought), self.turns + 1)
        takes = 0 if self.rules.draw.deep_draw else max(self.takes - buys, 0)
        return begun - takes + buys * self.rules.claims.penalty_cards

    @property
    def stocks(self) -> float:
        """How many stocks a hand may go through."""
        draw = self.rules.draw
        if draw.empty_stock == "shuffle" and draw.second_empty_stock != "shuffle":
            return 2
        return inf if draw.empty_stock in ("shuffle", "turn") else 1

    def likely_stock(self) -> tuple[int, int]:
        """How often the stock has been made anew in so many turns, and the cards left in it."""
        rules, position = self.rules, self.position
        drawn = round(self.turns * draws_a_turn(rules))
        dead = rules.draw.dead_stock if rules.draw.empty_stock == "void" else 0
        lasts = self.stocks * self.first_stock - dead - 1
        if drawn > 2 * lasts:
            raise RummyError(
                f"The stock would have run out long before {self.turns} turns in all. turns= "
                "counts each player's own, in this hand. If it is right, give stock_size too."
            )
        drawn += sum(self.bought) * rules.claims.penalty_cards
        this_turn = position.phase == "play" and not position.taken
        drawn = int(max(min(drawn + this_turn, lasts + this_turn, self.most_drawn), 0))
        refills = max(drawn - 1, 0) // self.first_stock
        return refills, (refills + 1) * self.first_stock - drawn

    def thrown(self, spare: list[Card], room: int, hidden: Collection[int]) -> Cards:
        """The `spare` cards that were thrown and lie under the named discards, oldest first.

        The pile has `room` for so many. Any more were picked up, as by one of the seats whose
        hands are `hidden`, or went into a new stock.
        """
        position = self.position
        order = left_of(position.mover - 1, (True,) * len(self.names)) if position.threw else ()
        throws = sorted(
            (n - len(position.threw[seat]), place, card, seat)
            for place, seat in enumerate(order)
            for n, card in enumerate(position.threw[seat])
        )
        seen = [*position.discards, *(card for cards in self.picked for card in cards)]
        cards = besides((card for _, _, card, _ in throws), seen)
        seen += [card for pile in (*position.hands, *position.melds) for card in pile]
        restocked = self.stocks > 1 and self.most_drawn > self.first_stock
        for card in cards:
            if not (card in spare or card in seen or (restocked and card in position.stock)):
                raise RummyError(f"{card.subject} was thrown, so it is not aside or in the stock.")
        cards = without(cards, (Counter(cards) - Counter(spare)).elements())
        # A thrower may have a card again by buying or digging, or if a named pile lacks it.
        back = any(self.most_bought) or self.rules.draw.deep_draw or position.discards[1:]
        may_be_held = {card for *_, card, seat in throws if any(back or s != seat for s in hidden)}
        while len(cards) > room:
            taken_up = [card for card in cards if card in seen or cards.count(card) > 1]
            taken_up += [card for card in cards if card in may_be_held]
            if not (taken_up or restocked):
                raise RummyError(
                    f"A stock of that size leaves {len(position.discards) + room} discards, so "
                    f"there is no room among them for all of {labels(cards)}."
                )
            cards = without(cards, (taken_up or cards)[:1])
        return cards

    def check(self, stock_size: int | None) -> None:
        """Refuse a past that cannot be. The stock is judged only if its size was given."""
        position, rules = self.position, self.rules
        past = (*position.picked_up, *position.threw, *(position.turns or ()))
        if position.phase == "deal" and any(past):
            raise RummyError("At the deal nobody has had a turn, or picked up or thrown a card.")
        one_by_one = not (self.gifts or rules.draw.deep_draw or position.refills)
        wilds = [card for cards in position.picked_up for card in cards if rules.wild[card]]
        if one_by_one and not rules.draw.take_wild_discards and len(wilds) > 1:
            raise RummyError(
                f"{labels(wilds)} are wild, and no wild card but the upcard may be picked up."
            )
        must_meld = rules.draw.meld_top_discard and one_by_one and position.phase == "draw"
        if must_meld and any(position.picked_up) and not any(self.most_bought):
            raise RummyError(f"In {rules.title} a discard is melded as it is taken, not held.")
        left = inf if stock_size is None else stock_size + (position.phase == "play")
        if rules.draw.empty_stock == "void" and any(past) and left <= rules.draw.dead_stock:
            raise RummyError(f"With {stock_size} left in the stock, the hand would be void by now.")
        if position.turns is None:
            return
        if position.phase == "draw" and rules.deal.extra_card and not self.turns:
            raise RummyError("With extra_card nobody draws before the first discard.")
        counts = [n for n, hand in zip(position.turns, position.hands, strict=True) if hand]
        misses_turns = rules.claims.call_discard or (rules.finish.ending == "show" and counts[2:])
        if max(counts) - min(counts) > 1 and not misses_turns:
            raise RummyError(f"Turns go round, so they cannot be {min(counts)} and {max(counts)}.")
        for seat, turns in enumerate(position.turns):
            self._check_seat(seat, turns)
        in_all = f"{self.turns} turn{'s' * (self.turns != 1)} in all"
        if (named := len(position.discards) - len(position.buried)) > self.most_discards:
            also = f", with {self.takes} picked up," if self.takes else ""
            raise RummyError(f"The discards cannot number {named}{also} after {in_all}.")
        if stock_size is not None and stock_size < (least := self.first_stock - self.most_drawn):
            raise RummyError(
                f"After {in_all} the stock has at least {least} of its {self.first_stock} cards, "
                f"not {stock_size}. Give more turns, or leave turns= out."
            )

    def _check_seat(self, seat: int, turns: int) -> None:
        position, name = self.position, self.names[seat]
        had = f"in {turns} turn{'s' * (turns != 1)}"
        begun = turns + (seat == position.mover and position.phase == "play")
        if position.threw and (throws := len(position.threw[seat])) > turns:
            raise RummyError(f"{name} cannot have thrown {throws} cards {had}.")
        any_number = self.gifts or (self.rules.draw.deep_draw and begun)
        if not any_number and len(self.picked[seat]) > begun + self.most_bought[seat]:
            raise RummyError(f"{name} cannot have picked up {labels(self.picked[seat])} {had}.")
        if seat in position.owners and not begun:
            raise RummyError(f"{name} cannot have melded {had}.")
