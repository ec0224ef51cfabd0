"""Fresh decisions to practise on. Experts play until one comes up whose answer is clear of noise.

Many are tried, so some look clear by luck. Each has to pass a second look, on fresh worlds.
"""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from random import Random
from typing import NamedTuple

from rummylab.analysis.coach.words import joined
from rummylab.analysis.moves.analysis import analysis_of
from rummylab.analysis.moves.standard import standard_look
from rummylab.analysis.moves.weighing import BEYOND_DOUBT, Weighed
from rummylab.analysis.review.habits import HABITS
from rummylab.analysis.review.kinds import KINDS, kind_of
from rummylab.analysis.review.verdicts import Judgement, judge_move, verdict_on
from rummylab.bots import expert
from rummylab.engine import Match, Move, Standings, View
from rummylab.engine.options import endings
from rummylab.engine.position import left_of
from rummylab.errors import RummyError, did_you_mean
from rummylab.game import Game
from rummylab.long_work.progress import progress
from rummylab.optimiser import as_grouped
from rummylab.rules import Rules

#: The second look's share of a full analysis's playouts.
SECOND_LOOK = 0.25
#: Less is asked as the tries go on. For so many tries every rival of the answer must be clearly
#: worse, and then for so many half of them. After that one will do. The level ones count as right.
CARD_TRIES, YES_OR_NO_TRIES = (1, 4), (8, 11)
#: So many decisions are tried for the answer that a coin chose, before any answer will do.
FOR_THE_COIN = 5
#: Those also pass over a choice that is too plain, where every wrong answer loses this much.
TOO_PLAIN = 25.0
#: Under odd rules no answer may ever be clear, so the search ends after so many of either.
MOST_TRIED, MOST_HANDS = 150, 600


class Question(NamedTuple):
    words: str
    usual_variant: str
    comes_up: Callable[[Rules], bool]
    fits: Callable[[View], bool]
    action: str = ""  # for a question of yes or no, the move that says yes
    answers: tuple[str, ...] = ()  # no and yes, in words


def _offers(view: View, action: str) -> bool:
    return any(move.action == action for move in view.options())


def _may_knock_short_of_gin(view: View) -> bool:
    knocks = endings(view) if view.decision == "play" else []
    return bool(knocks) and as_grouped(knocks[0].groups, view.rules).score > 0


def _only_discards(view: View) -> bool:
    actions = {move.action for move in view.options()} if view.decision == "play" else set()
    return actions == {"discard"} and len(set(view.hand)) > 2


def _may_feed(view: View) -> bool:
    following = left_of(view.seat, view.playing)[0]
    took = any(e.seat == following and e.move.action in ("take", "buy") for e in view.history)
    return took and _only_discards(view)


QUESTIONS = {
    "knocking": Question(
        "Knock, or wait?",
        "gin",
        lambda rules: rules.finish.ending == "knock",
        _may_knock_short_of_gin,
        "knock",
        ("wait", "knock"),
    ),
    "dropping": Question(
        "Drop, or play?",
        "indian",
        lambda rules: rules.finish.ending == "show",
        lambda view: not view.has_drawn[view.seat] and _offers(view, "drop"),
        "drop",
        ("play on", "drop"),
    ),
    "buying": Question(
        "Buy, or pass?",
        "ten-step",
        lambda rules: any(rules.settings["buys"]),
        lambda view: view.decision == "buy" and _offers(view, "buy"),
        "buy",
        ("pass", "buy"),
    ),
    "drawing": Question(
        "Take the discard, or leave it?",
        "gin",
        lambda _: True,
        lambda view: view.decision in ("draw", "offer") and _offers(view, "take"),
        "take",
        ("leave the discard", "take the discard"),
    ),
    "going down": Question(
        "Go down now, or hold the cards?",
        "basic",
        lambda rules: rules.finish.ending == "out",
        lambda view: view.decision == "play" and not view.down[view.seat] and _offers(view, "meld"),
        "meld",
        ("hold the cards", "go down"),
    ),
    "discarding": Question("Which card goes?", "gin", lambda _: True, _only_discards),
    # Where a discard must be melded at once, a pick-up leaves nothing in the hand to go by.
    "feeding": Question(
        "Which card is safe to throw?",
        "gin",
        lambda rules: not rules.draw.meld_top_discard,
        _may_feed,
    ),
    "arranging": Question(
        "",
        "indian",
        lambda rules: rules.finish.ending != "out",
        lambda view: view.decision in ("defend", "arrange"),
    ),
}


def read_kind(kind: object, known: Sequence[str]) -> str:
    """A habit, or a kind of decision, which may go by its move: "knock" or "knock or wait"."""
    words = str(kind).strip().lower()
    if words in HABITS:  # fresh deals have nobody's habits, so there it stands for its kind
        return words if known is KINDS else HABITS[words].kind
    first = words.replace("-", " ").replace("_", " ").partition(" ")[0].rstrip(",")
    for name in known:
        if len(first) > 1 and name.startswith(first.removesuffix("e")):
            return name
    choices = ", ".join(map(repr, known))
    raise RummyError(
        f"There is no kind {kind!r:.60}.{did_you_mean(words, [*known, *HABITS])} "
        f"The kinds are {choices}."
    )


def kinds_in(rules: Rules) -> list[str]:
    """The kinds that come up under these rules, the most typical first."""
    return [kind for kind, question in QUESTIONS.items() if question.comes_up(rules)]


def deal_question(
    rules: Rules, players: tuple[str, ...], kind: str, rng: Random
) -> tuple[Game, list[Judgement]]:
    """A game in which seat 0 must decide, and a verdict on each move, with the best first."""
    question, tried = QUESTIONS[kind], 0
    # Or "always pass" would solve nearly all of them.
    say_yes = rng.random() < 0.5
    coin_hands = 60 if question.action == "drop" else 25  # a drop needs no more than the deal
    with progress(None, "Dealing a puzzle") as advance:
        for hand in range(MOST_HANDS):
            advance(1)
            found = list(_decisions(rules, players, question, rng))
            insist = bool(question.action) and tried < FOR_THE_COIN and hand < coin_hands
            if insist:
                found = [each for each in found if (each[1].action == question.action) == say_yes]
            for game, move in rng.sample(found, min(len(found), 2)):
                tried += 1
                if kind == "arranging":
                    return game, [judge_move(game.view(), move)]
                if verdicts := _if_clear(game.view(), kind, TOO_PLAIN if insist else inf, tried):
                    return game, verdicts
            if tried >= MOST_TRIED:
                break
    raise RummyError(f"Many hands of {rules.title} gave no clear decision of {kind}.")


def right_and_wrong(found: Judgement) -> tuple[str, str]:
    """Of a try that failed: any question that it answered rightly, and the facts against it."""
    view, moves = found.view, (found.move, found.advised)
    asked = (QUESTIONS[kind] for kind in kinds_in(view.rules))
    question = next((q for q in asked if q.action and _offers(view, q.action)), None)
    said = {move.action == question.action for move in moves} if question else set()
    right = ""
    if question and len(said) == 1:
        right = f"Right to {question.answers[min(said)]}, but not with that move."
    # There is another try, so the better move is kept back if this one has faults of its own.
    cited = found.why().cited if found.figures else ()
    against = [fact.words for move, fact in cited if move == found.move]
    return right, joined(*(against or (fact.words for _, fact in cited)))


def _decisions(
    rules: Rules, players: tuple[str, ...], question: Question, rng: Random
) -> Iterator[tuple[Game, Move]]:
    """Wherever the question fits in one hand between experts, with the expert's move."""
    step = rng.randint(1, len(rules.contracts) or 1)
    start = Standings.start(len(players))._replace(steps=(step,) * len(players))
    match = Match(rules, players, rng.getrandbits(48), start=start)
    match.deal()
    while not match.hand.result:
        view = match.hand.view(match.hand.pending[0][1])
        move = expert(view)
        if view.seat == 0 and question.fits(view):
            yield Game.from_match(match.copy()), move
        if question.action == "drop" and (match.hand.has_drawn[0] or not match.hand.playing[0]):
            return
        match.play(move)


def _if_clear(view: View, kind: str, widest_gap: float, tried: int) -> list[Judgement] | None:
    first = standard_look(view).rough
    wrong = _clearly_wrong(view, first, kind, tried, 1)
    if not wrong or wrong[0].loss > widest_gap:
        return None
    figures = analysis_of(view, share=SECOND_LOOK, seed=view.dice + 2).figures
    reaches = BEYOND_DOUBT if QUESTIONS[kind].action or tried <= CARD_TRIES[0] else 1
    best, wrong = figures[0], _clearly_wrong(view, figures, kind, tried, reaches)
    # A hint gives the first look's move, so that must be a right answer.
    if not wrong or any(e.move == first[0].move and e.loss >= wrong[0].loss for e in figures):
        return None
    verdicts, yes_or_no = [verdict_on(view, best, each) for each in figures], QUESTIONS[kind].action
    verdicts[0] = verdicts[0]._replace(figures=(best, wrong[0]))
    # A move has answered the question if it is not among the wrong ones, even if another is better.
    return [
        found._replace(verdict="close")
        if each.loss and each not in wrong and (yes_or_no or each.loss < wrong[0].loss)
        else found
        for each, found in zip(figures, verdicts, strict=True)
    ]


def _clearly_wrong(
    view: View, figures: Sequence[Weighed], kind: str, tried: int, reaches: float
) -> list[Weighed]:
    """The wrong answers that lose by so many `reaches`, if they are enough for a puzzle."""
    wrong = _wrong_answers(view, figures, kind, tried)
    clear = [each for each in wrong if each.loss > reaches * each.reach]
    whole, half = YES_OR_NO_TRIES if QUESTIONS[kind].action else CARD_TRIES
    share = 1 if tried <= whole else 0.5 if tried <= half else 0
    return clear if len(clear) >= share * len(wrong) else []


def _wrong_answers(view: View, figures: Sequence[Weighed], kind: str, tried: int) -> list[Weighed]:
    """The moves that must be clearly worse than the best, with the least bad first."""
    best, *others = figures
    if action := QUESTIONS[kind].action:
        said_yes = best.move.action == action
        return [each for each in others if (each.move.action == action) != said_yes]
    if kind == "feeding" and tried > CARD_TRIES[1]:  # danger need not be their only fault
        return [each for each in others if each.feeds > best.feeds]
    if kind == "feeding":
        kinds = (kind_of(view, each.move, best.move, each.feeds - best.feeds) for each in others)
        return [each for each, its in zip(others, kinds, strict=True) if its == kind]
    return others[1:] if others[0].loss_low <= 0 else others  # two cards are often as good
