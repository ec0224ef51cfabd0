"""The decision that someone means who types their cards, or pastes a position's line."""

from collections.abc import Iterable, Mapping
from inspect import signature
from typing import Any

from rummylab.analysis.moves.candidates import sensible_moves
from rummylab.cards import besides, read_cards
from rummylab.engine import Move, View
from rummylab.errors import RummyError, did_you_mean, is_blank, one_or_many
from rummylab.game import position

_PAST = {"picked_up", "threw", "turns", "stock_size", "melds", "buys_left"}


def typed_position(typed: object, given: dict[str, Any]) -> tuple[View, list[Move] | None]:
    """The view, and the moves to weigh. `given` has any arguments of `position`."""
    known = signature(position).parameters
    for name in given.keys() - known:
        raise RummyError(f"There is no argument called {name!r}.{did_you_mean(name, known)}")
    if isinstance(typed, str) and ":" in typed and ";" in typed:
        view = position(typed, **{n: given[n] for n in given.keys() - {"variant"}}).view()
        # Another seed deals other cards to any hand that the line does not give.
        if view.hand != position(typed, seed=1).view().hand:
            raise RummyError(
                f"It is for {view.waiting_for}, but the line does not give their cards."
            )
        return view, None
    cards = read_cards(typed)
    if "variant" not in given:
        raise RummyError("Say which game the cards are from, as in variant='gin'.")
    given = {name: value for name, value in given.items() if value is not None}
    pile = read_cards(given.get("discards", ""))
    others = given.pop("hands", {})
    others = others if isinstance(others, Mapping) else dict(enumerate(one_or_many(others)))
    keys = [key for each in (others, *given.values()) if isinstance(each, Mapping) for key in each]
    table = list(given["players"]) if isinstance(given.get("players"), Iterable) else []
    first = 0 if table or any(isinstance(key, int) for key in others) else "Me"
    own_names = (name for name in table or keys if str(name).lower() in ("me", "i", "you"))
    me = given.setdefault("turn", next(own_names, first))
    given["hands"] = {me: cards} | {seat: hand for seat, hand in others.items() if seat != me}
    if all(given.get(name, "") in ("", {}, [], ()) for name in _PAST) and len(pile) < 2:
        given["turns"] = 0
    view = position(**given).view()

    rules, melded = view.rules, zip(view.melds, view.owners, strict=True)
    extra = len(cards) - rules.hand_size(len(view.players), view.steps[view.mover])
    extra += sum(len(meld) for meld, owner in melded if owner == view.mover)
    bought = range(1, extra + 1, rules.cards_bought(1)) if any(rules.claims.buys) else [1]
    if extra in bought and "phase" not in given and view.decision != "play":
        view = position(**given, phase="play").view()
    start = view.start.position
    if view.seat != view.mover:
        raise RummyError(f"It is for {view.waiting_for} first. Give phase='draw' to pass that by.")
    if len(view.hand) > len(cards) + len(besides(start.seen_in_hand(view.seat), cards)):
        raise RummyError(f"You gave {len(cards)} cards, but you would hold {len(view.hand)} there.")
    if rules.deal.open_joker and is_blank(given.get("wild")):
        raise RummyError("Advice rests on what is wild, so give the open joker, as in wild='5'.")
    if rules.finish.upcard_sets_limit and start.phase != "deal" and start.upcard not in pile:
        raise RummyError("The upcard sets the knock limit: give it first, as in discards='8c 4h'.")
    # A discard that nobody named was made up, so there is no advice on taking it.
    named = (*pile, *read_cards(start.threw))
    return view, [m for m in sensible_moves(view) if m.action != "take" or m.card in named]
