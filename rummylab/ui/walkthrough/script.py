"""A walkthrough's data, read and rehearsed, so that a mistake in it shows before a reader comes."""

import inspect
import tomllib
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from rummylab.engine import DRAW, PASS, Move, Record, View, judge, read_move, read_seat
from rummylab.engine.melding import after
from rummylab.errors import IllegalMove, RummyError, blaming, did_you_mean
from rummylab.game import Game, position
from rummylab.melds.groups import read_groups
from rummylab.melds.meld import Group
from rummylab.optimiser import as_grouped
from rummylab.records.files import path_of
from rummylab.rules.variants import variant

_KEYS = ("title", "variant", "house", "you", "steps")
_STEP_KEYS = ("position", "before", "task", "right", "done", "wrong", "otherwise", "after")
_POSITION_KEYS = (*inspect.signature(position).parameters, "house")
#: What another seat does where the script is silent. A draw or a discard must be written down.
_UNSCRIPTED = {
    **dict.fromkeys(("buy", "call", "give"), "pass"),
    **{decision: decision for decision in ("cut", "defend", "arrange")},
}


class ExpectedMove(NamedTuple):
    """A move that a step expects, right or wrong."""

    move: Move
    feedback: str = ""
    refusal: IllegalMove | None = None
    any_cards: bool = False  # only the action was named, as in "discard"
    places_wilds: bool = False  # it says where a wild card goes, so that must match too

    def matches(self, view: View, move: Move) -> bool:
        if self.refusal or move.action != self.move.action:
            return False
        places = self.places_wilds
        return self.any_cards or _effect(view, move, places) == _effect(view, self.move, places)

    def foresees(self, tried: Move, refusal: IllegalMove) -> bool:
        """Whether this is the illegal move that was `tried`, refused under the same rule."""
        if not self.refusal or self.refusal.setting != refusal.setting:
            return False
        mine, theirs = self.move, tried
        # A click on the pile names no card, and a written "take 6h" names no depth.
        named = mine.cards and theirs.cards
        same_cards = not named or sorted(mine.cards) == sorted(theirs.cards)
        return mine.action == theirs.action and same_cards


def as_meant(view: View, written: object) -> Move:
    """The table has one button for passing up the discard and drawing, and it aims the cut."""
    move = read_move(written)
    if move == DRAW and view.decision == "offer":
        return PASS
    return move._replace(number=view.exact_cut) if move == Move("cut") else move


def exactly(view: View, written: object) -> ExpectedMove:
    move = as_meant(view, written)
    places = any(any(group.meanings) for group in move.groups) or any(
        lay_off.end for lay_off in move.lay_offs
    )
    return ExpectedMove(judge(view, move), places_wilds=places)


def loosely(view: View, written: object, feedback: str = "") -> ExpectedMove:
    """A bare action stands for every move of its kind, and the move may be illegal."""
    move = as_meant(view, written)
    if move == Move(move.action) and move.action not in ("draw", "take", "pass"):
        return ExpectedMove(move, feedback, any_cards=True)
    try:
        return exactly(view, move)._replace(feedback=feedback)
    except IllegalMove as refusal:
        if any(move.cards.count(card) > view.hand.count(card) for card in move.cards) and (
            move.action not in ("take", "buy")
        ):
            raise  # nobody could try it, so it is a slip of the teacher's
        return ExpectedMove(move, feedback, refusal)


def _effect(view: View, move: Move, places_wilds: bool) -> object:
    """What comes of a move, whatever the order of its cards and groups."""
    if move.action in ("meld", "lay", "swap"):
        melds = after(view, move)[0].melds
        return sorted(
            (sorted(meld), (meld.kind, meld.low) if places_wilds else ()) for meld in melds
        )
    if move.action in ("knock", "show", "defend", "arrange"):
        shown = as_grouped(move.groups, view.rules)
        return move.card, shown.score, shown.complete
    return move


class Step(NamedTuple):
    start: Record
    seat: int  # the reader's
    groups: tuple[Group, ...]  # how the reader's hand is laid out
    carries_on: bool  # it starts just where the step before it ended
    task: str
    right: tuple[ExpectedMove, ...]  # the first is the one that is shown
    done: str
    wrong: tuple[ExpectedMove, ...]
    otherwise: str
    replies: tuple[tuple[int, Move], ...]  # each with its seat
    explanation: str = ""  # in place of `done`, for a reader who asked to be shown
    declining: tuple[str, Move] | None = None  # a button that answers no, and the move it makes
    also_right: Callable[[View, Move], bool] = lambda _view, _move: False

    def praise(self, view: View, move: Move) -> str:
        """What to say of a right move."""
        return next((r.feedback for r in self.right if r.matches(view, move)), "") or self.done

    def objection(self, view: View, move: Move) -> str:
        """What to say of a legal move, or "" if it is right."""
        if any(right.matches(view, move) for right in self.right):
            return ""
        wrong = sorted(self.wrong, key=lambda each: each.any_cards)
        foreseen = next((each.feedback for each in wrong if each.matches(view, move)), "")
        return foreseen or ("" if self.also_right(view, move) else self.otherwise)


class Script(NamedTuple):
    title: str
    steps: tuple[Step, ...]


def read_script(source: object) -> Script:
    data = source if isinstance(source, Mapping) else _read_toml(source)
    _check_keys(data, _KEYS, "A walkthrough")
    written = data.get("steps")
    if not isinstance(written, list | tuple) or not written:
        raise RummyError("A walkthrough needs steps: a list, each with a task and a right move.")
    rehearsal, steps = _Rehearsal(data), []
    for number, step in enumerate(written, 1):
        with blaming(f"Step {number}:"):
            steps.append(rehearsal.step(step))
    title = _words(data, "title", Game.from_record(steps[0].start).rules.title)
    return Script(title, tuple(steps))


class _Rehearsal:
    """Plays each step's first right move and the other seats' moves, as a reader will see them."""

    game: Game

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data, self.seat = data, 0
        self.groups: tuple[Group, ...] = ()
        self.hand_ended = False  # by the step before

    def step(self, step: Any) -> Step:
        _check_keys(step, _STEP_KEYS, "A step")
        task, rights = _words(step, "task"), _listed(step, "right")
        if not task or not rights:
            raise RummyError("A step needs a task, and its right move, such as 'discard Ks'.")
        if "position" in step:
            with blaming("position:"):
                self._set_up(step["position"])
        elif not hasattr(self, "game"):
            raise RummyError("The first step needs a position.")
        with blaming("before:"):
            earlier = self._others_play(_listed(step, "before"))
        start, view = self.game.record, self.game.view(self.seat)
        if view.decider != self.seat:
            raise RummyError(
                f"The reader has no move to make here ({view.waiting_for}). "
                "Give the step a position, or the other seats' moves in before."
            )
        with blaming("right:"):
            right = (exactly(view, rights[0]), *(loosely(view, other) for other in rights[1:]))
            if refusal := next((each.refusal for each in right if each.refusal), None):
                raise refusal
        wrong = step.get("wrong", {})
        if not isinstance(wrong, Mapping):
            raise RummyError("wrong gives each move its feedback: {'draw': 'Look again.'}.")
        tries = []
        for move in wrong:
            with blaming(f"wrong {str(move)!r}:"):
                tries.append(tried := loosely(view, move, _words(wrong, move)))
                plain = not tried.refusal and not tried.any_cards
                if plain and any(each.matches(view, tried.move) for each in right):
                    raise RummyError("This move counts as right too.")
        carries_on = "position" not in step and not earlier and not self.hand_ended
        hands = len(self.game.results)
        self.game.play(right[0].move)
        with blaming("after:"):
            will_draw = view.turn if view.decision == "offer" and right[0].move == PASS else None
            ended = len(self.game.results) > hands
            replies = self._others_play(_listed(step, "after"), will_draw, ended)
        self.hand_ended = len(self.game.results) > hands
        done = _words(step, "done", "That is right.")
        otherwise = _words(step, "otherwise", "That is a legal move, but not the one asked for.")
        return Step(
            start, self.seat, self.groups, carries_on, task, right, done, tuple(tries), otherwise,
            replies,
        )  # fmt: skip

    def _set_up(self, given: Any) -> None:
        if isinstance(given, Game):
            self.game, hands, usual = Game.from_record(given.record), None, given.decider or 0
        else:
            _check_keys(given, _POSITION_KEYS, "A position")
            options = {key: self.data[key] for key in ("variant", "house") if key in self.data}
            options |= given
            if "variant" not in options:
                raise RummyError("Name the walkthrough's variant, such as 'gin'.")
            house = options.pop("house", {})
            if not isinstance(house, Mapping) or not all(isinstance(key, str) for key in house):
                raise RummyError("house gives settings by name: {'knock_limit': 5}.")
            self.game = position(variant(options.pop("variant"), **house), **options)
            hands, players = options.get("hands"), self.game.players
            usual = players.index("You") if "You" in players else 0
        self.seat = read_seat(self.data.get("you", usual), self.game.players)
        if isinstance(hands, Mapping):
            hands = hands.get(self.game.players[self.seat], hands.get(self.seat))
        elif isinstance(hands, list | tuple):
            hands = hands[self.seat] if self.seat < len(hands) else None
        self.groups = read_groups(hands) if isinstance(hands, str) else ()

    def _others_play(
        self, written: list[Any], will_draw: int | None = None, ended: bool = False
    ) -> tuple[tuple[int, Move], ...]:
        """Play until the script is spent and the reader must decide, or the hand ends."""
        game, made, hands = self.game, [], len(self.game.results)
        script = [self._with_seat(line) for line in written]
        while not ended and not game.over and len(game.results) == hands:
            view = game.view()
            theirs = bool(script) and script[0][0] == view.seat
            move: object
            if view.seat == self.seat:
                if view.decision != "draw" or view.turn != will_draw:
                    break
                move = DRAW
            elif theirs and view.decision == "offer" and as_meant(view, script[0][1]) == PASS:
                # "draw" passes up the discard now, and is played once the others have not bought.
                move = PASS if read_move(script[0][1]) == DRAW else script.pop(0)[1]
            elif theirs and (view.decision not in _UNSCRIPTED or view.check(script[0][1])):
                move = script.pop(0)[1]
            elif view.decision in _UNSCRIPTED or (view.decision == "offer" and script):
                move = _UNSCRIPTED.get(view.decision, "pass")
            else:
                break
            with blaming(f"{view.players[view.seat]}: {move}:"):
                made.append((view.seat, judge(view, as_meant(view, move))))
                game.play(made[-1][1])
        for seat, line in script:
            over = ended or len(game.results) > hands
            now = "the hand is over" if over else game.view().waiting_for
            raise RummyError(f"'{game.players[seat]}: {line}' cannot be played here ({now}).")
        return tuple(made)

    def _with_seat(self, line: object) -> tuple[int, str]:
        others = {name: seat for seat, name in enumerate(self.game.players) if seat != self.seat}
        for name, seat in others.items():
            if isinstance(line, str) and line.startswith(f"{name}:"):
                return seat, line.removeprefix(f"{name}:").strip()
        example = f"{next(iter(others))}: discard Ks"
        raise RummyError(f"Start with another player's name, as in {example!r}, not {line!r:.60}.")


def _read_toml(source: object) -> dict[str, Any]:
    try:
        path = path_of(source)
    except RummyError:
        raise RummyError(f"A walkthrough is a dict or a TOML file, not {source!r:.60}.") from None
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise RummyError(f"Could not read {path!s:.200}: {error.strerror}.") from None
    except ValueError as error:
        raise RummyError(f"{path} is not TOML in UTF-8: {error}.") from None


def _check_keys(table: object, known: Collection[str], what: str) -> None:
    keys = ", ".join(known)
    if not isinstance(table, Mapping):
        raise RummyError(f"{what} is a dict with keys among {keys}, not {table!r:.60}.")
    for key in table:
        if key not in known:
            raise RummyError(f"{what} has no {key!r}.{did_you_mean(key, known)} It takes: {keys}.")


def _words(table: Mapping[Any, Any], key: object, default: str = "") -> str:
    text = table.get(key, default)
    if not isinstance(text, str):
        raise RummyError(f"{key} needs text, not {text!r:.60}.")
    return " ".join(text.split())


def _listed(step: Mapping[str, Any], key: str) -> list[Any]:
    moves = step.get(key, [])
    return list(moves) if isinstance(moves, list) or type(moves) is tuple else [moves]
