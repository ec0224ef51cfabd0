"""What the bots do alike in every game."""

from collections.abc import Iterable, Iterator

from rummylab.bots.near_melds import links
from rummylab.cards import Card
from rummylab.engine import DRAW, PASS, Move, View
from rummylab.engine.options import first_legal
from rummylab.engine.referee import stock_is_spent
from rummylab.errors import IllegalMove, RummyError


def check_asked(view: View) -> None:
    """Refuse anything but the view of the seat that must decide."""
    if not isinstance(view, View):
        raise RummyError(f"A bot takes a view, such as game.view(), not {view!r:.60}.")
    if view.decider != view.seat:
        raise IllegalMove(f"{view.players[view.seat]} has nothing to decide now.")


def leave_the_discard(view: View) -> Move:
    """Draw from the stock if it is time to, and otherwise pass."""
    return DRAW if view.decision == "draw" and not stock_is_spent(view) else PASS


def claim_the_discard_if(wanted: object, view: View) -> Move:
    """Take or buy the top discard if it is `wanted` and the rules allow. Otherwise leave it."""
    claim = Move("buy" if view.decision == "buy" else "take", view.top) if wanted else None
    return (claim and first_legal(view, [claim])) or leave_the_discard(view)


def give_away(cards: Iterable[Card], view: View) -> Move:
    """Give the first of the cards that may be given, or else pass."""
    return first_legal(view, (Move("give", card) for card in cards)) or PASS


def least_useful_first(cards: Iterable[Card], company: Iterable[Card], view: View) -> list[Card]:
    """Wild cards go last. Of the rest, the fewest links to `company`, and then the highest."""
    rules, company = view.rules, tuple(company)
    order = list(dict.fromkeys(cards))
    view.rng().shuffle(order)  # a fixed order could send the same cards round for ever
    return sorted(order, key=lambda c: (rules.wild[c], links(c, company, rules), -rules.values[c]))


def discards(spare: Iterable[Card], view: View) -> Iterator[Move]:
    """Every discard in order of preference: the spare cards, and then the others."""
    spare = tuple(spare)
    yield from (Move("discard", card) for card in least_useful_first(spare, spare, view))
    yield from (Move("discard", card) for card in least_useful_first(view.hand, view.hand, view))
