"""Choices that can be asked again on fresh cards. The rules or the coach judge them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from rummylab.analysis.moves.analysis import analysis_of
from rummylab.analysis.questions import QUESTIONS, deal_question
from rummylab.analysis.review.verdicts import FAULTS
from rummylab.cards import JOKER, Card, Cards, card_at, labels
from rummylab.course.exercise_widget import Exercise
from rummylab.course.questions import choice, picture
from rummylab.engine import Move, View, judge
from rummylab.errors import RummyError
from rummylab.game import position
from rummylab.long_work.progress import without_bars
from rummylab.melds.groups import Verdict, best_reading, check_meld, read_groups
from rummylab.melds.laying import meet_contract
from rummylab.melds.meld import Group
from rummylab.optimiser import arrange, optimise
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of
from rummylab.ui.drawing.positions import position_html

Groups = list[list[Card]]
_PLACES = "first", "second", "third"
_MOVES = {"draw": "Draw from the stock", "knock": "Knock, and discard", "lay": "Lay off"}


def written(entry: dict[str, Any]) -> Exercise:
    """An exercise from its entry in choices.toml."""
    if "replies" not in entry:
        return _which(**entry) if "options" in entry else _set_decision(**entry)
    drill = entry.pop("drill", None)
    return with_coach(choice(**entry), *drill) if drill else choice(**entry)


def _which(
    question: str, options: str, test: str, variant: str, hint: str, held: str = "", wild: str = ""
) -> Exercise:
    """Which of three `options` passes the `test`, beside any groups that are `held`?

    Fresh cards are the same ones moved to other ranks and suits, with a few changed, until again
    just one option passes.
    """
    rules = rules_of(variant).with_wild(wild or None)
    given, beside = ([list(g.cards) for g in read_groups(text)] for text in (options, held))

    def asked(three: Groups, held: Groups) -> Exercise | None:
        verdicts = [_TESTS[test](option, held, rules) for option in three]
        names = [labels(option) for option in three] if held else [f"The {p}" for p in _PLACES]
        if sum(map(bool, verdicts)) != 1 or len(set(names)) < len(names):
            return None
        said = dict(zip(names, verdicts, strict=True))
        shown = " / ".join(str(Cards(group)) for group in held or three)
        found = choice(
            question,
            {name: verdict.reason for name, verdict in said.items()},
            answer=next(name for name in said if said[name]),
            hint=hint,
            cards=picture(shown, rules, captions="" if held else "/".join(_PLACES)),
        )
        return replace(found, another=another)

    def moved(cards: list[Card], up: int, suits: list[int], wilds_too: bool) -> list[Card]:
        stay = {card for card in cards if rules.wild[card] and not wilds_too} | {JOKER}
        return [c if c in stay else card_at((c.rank + up) % 13, suits[c.suit]) for c in cards]

    def shape(held: Groups) -> list[object]:
        return [(bool(check_meld(g, rules)), [rules.wild[card] for card in g]) for g in held]

    def another(rng: Random) -> Exercise:
        while True:
            up, suits = rng.randrange(1, 13), rng.sample(range(4), 4)
            held = [moved(group, up, suits, False) for group in beside]
            three = [moved(group, up, suits, rng.random() < 0.5) for group in rng.sample(given, 3)]
            for option in three[: rng.randint(0, 3)]:
                n, other_suits = rng.randrange(len(option)), rng.sample(range(4), 4)
                option[n : n + 1] = moved([option[n]], rng.randint(-1, 1), other_suits, True)
            rng.shuffle(three)
            cards = Counter(card for group in three + held for card in group)
            possible = cards <= Counter(rules.pack(rules.deal.min_players))
            if possible and shape(held) == shape(beside) and (found := asked(three, held)):
                return found

    return asked(given, beside) or another(Random(question))


def _is_a(label: str, wanted: bool, cards: list[Card], _: Groups, rules: Rules) -> Verdict:
    meld = best_reading(Group(tuple(cards)), rules)
    is_one = meld is not None and meld.label.endswith(label)
    return Verdict(is_one == wanted, check_meld(cards, rules).reason)


def _makes_a_meld(card: list[Card], held: Groups, rules: Rules) -> Verdict:
    for meld in arrange(card + held[0], rules).melds:
        return Verdict(True, f"It makes the {meld.kind} {labels(meld)}.")
    return Verdict(False, "A set needs three cards of one rank, and a run three of one suit.")


def _fits(card: list[Card], melds: Groups, rules: Rules) -> Verdict:
    fits = (verdict for meld in melds if (verdict := check_meld(meld + card, rules)))
    why_not = "A set takes its own rank, and a run the next card of its suit. Aces are low."
    return next(fits, Verdict(False, why_not))


def _is_refused(run: list[Card], held: Groups, rules: Rules) -> Verdict:
    try:
        meet_contract([Group(tuple(held[0])), Group(tuple(run))], rules.contract(3), rules)
    except RummyError as error:
        return Verdict(True, str(error))
    return Verdict(False, "Those two runs do not join end to end, so both may be laid.")


def _fills_a_gap(card: list[Card], held: Groups, rules: Rules) -> Verdict:
    hand = [each for group in held for each in group]
    now, then = (optimise(cards, rules, step=2).missing or 0 for cards in (hand, hand + card))
    if then < now:
        return Verdict(True, "It fills a gap, so you are one card nearer to your contract.")
    return Verdict(False, "It brings you no nearer. You have your set, and need a run.")


_TESTS: dict[str, Callable[[list[Card], Groups, Rules], Verdict]] = {
    "meld": partial(_is_a, "", True),
    "run": partial(_is_a, "run", True),
    "pure run": partial(_is_a, "pure run", True),
    "no run": partial(_is_a, "run", False),
    "makes a meld": _makes_a_meld,
    "fits": _fits,
    "cannot go down": _is_refused,
    "fills a gap": _fills_a_gap,
}


def varied(make: Callable[..., Exercise], *givens: Sequence[Any]) -> Exercise:
    """`make` with the first of each of its `givens`. Fresh ones take any of them."""
    first = make(*(each[0] for each in givens))
    return replace(first, another=lambda rng: make(*map(rng.choice, givens)))


def _set_decision(
    question: str, at: Any, moves: Any, answer: str, hint: str, kind: str, before: Any = ()
) -> Exercise:
    seats = {} if len(at["hands"]) > 1 else {"players": ["You", "Ben"]}
    game = position(**seats | at, seed=1)
    for move in before:
        game.play(move)
    view = game.view()
    found = _decision(question, view, [judge(view, m) for m in moves], judge(view, answer), hint)
    return with_coach(found, view.start.rules, kind, len(view.players))


def with_coach(exercise: Exercise, variant: str | Rules, kind: str, seats: int = 2) -> Exercise:
    """The `exercise`, with fresh decisions of a drill's `kind` to follow it."""

    def another(rng: Random) -> Exercise:
        players = ("You", "Ben", "Chitra", "Dev", "Edith", "Farid")[:seats]
        with without_bars(lambda: None):
            game, (best, *others) = deal_question(rules_of(variant), players, kind, rng)
        faults = [each.move for each in others if each.verdict in FAULTS]
        moves = [best.move, *faults[: 1 if QUESTIONS[kind].action else 2]]
        rng.shuffle(moves)
        return _decision(QUESTIONS[kind].words, game.view(), moves, best.move, "")

    return replace(exercise, another=another)


def _decision(question: str, view: View, moves: list[Move], best: Move, hint: str) -> Exercise:
    named = {_label(move): move for move in moves}

    def explain(answer: str) -> str:
        move = None if named[answer] == best else named[answer]
        return analysis_of(view, moves, jobs=1).why(move)._repr_html_()

    verdicts = "The coach prefers another move.", "The coach agrees."
    replies = {name: verdicts[move == best] for name, move in named.items()}
    found = choice(question, replies, answer=_label(best), hint=hint, cards=position_html(view))
    return replace(found, explain=explain)


def _label(move: Move) -> str:
    cards = " / ".join(labels(g.cards) for g in move.groups) or labels(move.cards)
    cards = move.card.label if move.card else cards
    more = f", with the cards above it ({move.number} in all)" if move.number else ""
    words = _MOVES.get(move.action, move.action.capitalize())
    return f"{words} {cards}{more * (move.action == 'take')}".strip()
