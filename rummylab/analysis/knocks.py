"""`settle_knock`: what a knock is worth against the best defence."""

from dataclasses import dataclass

from rummylab.cards import CardsLike, read_card, read_cards
from rummylab.display import Drawn
from rummylab.engine.ways_to_win import knock
from rummylab.errors import IllegalMove, RulesError, is_blank
from rummylab.optimiser import Arrangement, arrange, as_grouped, check_hand, read_hand
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of

_KNOCKER = 0


@dataclass(frozen=True, repr=False)
class Knock(Drawn):
    """A knock and the best defence to it. The defender's lay-offs number the knocker's melds."""

    knocker: Arrangement
    defender: Arrangement
    ending: str  # "knock", "gin", "big gin", "undercut" or "tie"
    lines: tuple[tuple[str, int], ...]  # the knocker's points, item by item; an undercut's are < 0

    @property
    def knocker_deadwood(self) -> int:
        return self.knocker.score

    @property
    def defender_deadwood(self) -> int:
        return self.defender.score

    @property
    def knocker_points(self) -> int:
        """Negative when the defender scores them."""
        return sum(points for _, points in self.lines)

    @property
    def summary(self) -> str:
        points = self.knocker_points
        who = f"the {'knocker' if points > 0 else 'defender'} scores {abs(points)}"
        return (
            f"{self.ending.capitalize()}: deadwood {self.knocker_deadwood} against "
            f"{self.defender_deadwood}, and {who if points else 'nobody scores'}."
        )

    def __repr__(self) -> str:
        return self.summary


def settle_knock(
    knocker: CardsLike,
    defender: CardsLike,
    variant: str | Rules = "gin",
    *,
    upcard: str | int | None = None,
    wild: object = None,
) -> Knock:
    """The score of a knock against the best defence.

    `knocker` is the knocker's hand after the discard, with "/" between its melds; with no groups
    it is arranged at its best. `defender` is the other hand, and `variant` a name or `Rules`.
    `upcard` is the hand's first, for rules in which it sets the limit or doubles the score.
    `wild` is the open joker or its rank, under house rules that turn one.
    """
    rules = rules_of(variant).with_wild(wild)
    if rules.finish.ending != "knock":
        raise RulesError(f"Nobody knocks in {rules.title}. Try 'gin' or 'oklahoma'.")
    groups, held = read_hand(knocker, rules), read_cards(defender)
    cards = [card for group in groups for card in group.cards]
    if not cards or not held:
        raise IllegalMove("Give the cards of both the knocker and the defender.")
    check_hand(held, rules)
    rules.check_copies([*cards, *held])
    first = None if is_blank(upcard) else read_card(upcard)

    shown = as_grouped(groups, rules) if len(groups) > 1 else arrange(cards, rules)
    big_gin = _is_big_gin(shown, rules)
    if shown.score > (limit := rules.knock_limit(first)):
        raise IllegalMove(
            f"A knock needs deadwood of {limit} or less, and {shown.leftover} is {shown.score}.",
            knock.limit_setting(rules),
        )
    defence = arrange(held, rules, table=shown.melds if shown.score else ())
    doubled = rules.doubled(first)
    ending, _, lines = knock.score(
        rules, _KNOCKER, shown.score, defence.score, big_gin=big_gin, doubled=doubled
    )
    items = [(label, points if seat == _KNOCKER else -points) for seat, label, points in lines]
    if doubled and items:
        items[-1] = "spade upcard", items[-1][1]
    return Knock(shown, defence, ending, tuple(items))


def _is_big_gin(shown: Arrangement, rules: Rules) -> bool:
    size, held = rules.hand_size(2), len(shown.cards)
    big_gin = rules.finish.big_gin and held == size + 1 and shown.complete
    if held > size and not big_gin:
        raise IllegalMove(
            f"The knocker holds {size} cards after the discard, not {held}. Only big gin, if it "
            f"is played, shows {size + 1}, all melded.",
            "big_gin",
        )
    return big_gin
