"""Entering the next move, whoever makes it: a button or a pile, and then any cards it names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

from rummylab.cards import Card, Cards, labels
from rummylab.engine import Move, View, read_move
from rummylab.errors import IllegalMove, counted
from rummylab.following import Followed
from rummylab.melds.groups import readings
from rummylab.melds.laying import lay_offs
from rummylab.melds.meld import Group
from rummylab.optimiser import arrange
from rummylab.records.plain.awaiting import Choice
from rummylab.records.plain.entering import PASSABLE
from rummylab.records.plain.entries import Said
from rummylab.rules import Rules
from rummylab.ui.board import gestures
from rummylab.ui.board.gestures import Question
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.board.narration import doer, does, whose
from rummylab.ui.board.prompts import Entry, Pack, Prompt, cards_in
from rummylab.ui.shell import Action

#: The decisions that the known seat makes with the cards in its hand, just as at a table.
_WITH_OWN_CARDS = ("play", "give", "defend", "arrange")
#: By a line's verb: its button for the known seat and for another, the button's key, and what to
#: ask for next. A verb in brackets follows the player's name.
_WORDS = {
    "pass": ("Pass", "[pass]", "p", ""),
    "draw": ("Draw", "[draw]", "d", "Which card did you draw? Click it in the pack."),
    "take": ("Take {top}", "[take] {top}", "t", ""),
    "buy": ("Buy {top}", "[buy]", "", "Click what you got from the stock with {top}."),
    "drop": ("Drop", "[drop]", "o", ""),
    "call": ("Call rummy", "[call] rummy", "c", ""),
    "give": ("Give", "[give] a card", "", "Click the card that {name} gave you."),
    "rejoin": ("Rejoin", "[rejoin]", "j", ""),
    "discard": ("", "Discards…", "x", "Click the card that {name} discarded."),
    "knock": ("", "Knocks…", "k", "Click the card that {name} discarded to knock."),
    "meld": ("", "Melds…", "m", "Click the cards that {name} put down, as they lie."),
    "lay": ("", "Lays off…", "l", "Click the card that {name} laid off."),
    "swap": ("", "Swaps for a wild…", "s", "Click the card that {name} put in a wild's place."),
    "show": ("", "Shows", "k", "Click the cards that {name} showed."),
    "wrong": ("", "Makes a wrong show…", "w", "Click the card that {name} closed."),
    "holds": ("", "Name the cards", "", "Click the cards that {name} had, or leave them out."),
    "count": ("Give my count…", "Leave the cards out…", "c", "{whose} count: type it in."),
    "wins": ("", "{name} won", "", ""),
}
#: The draw is always the first button, so that the mouse need not look for it.
_ORDER = {"draw": 0, "pass": 2, "win": 3}
_MOST_BUYS = 3  # any more are folded into one button


def _verb(choice: Choice, name: str) -> str:
    return choice.line.removeprefix(f"{name}:").split()[0].rstrip(":")


def _in_melds(cards: Sequence[Card], rules: Rules) -> Iterator[tuple[Group, ...]]:
    """Each way to cut this row of cards into melds."""
    if not cards:
        yield ()
    for size in range(len(cards), 1, -1):
        if readings(first := Group(tuple(cards[:size])), rules):
            yield from ((first, *rest) for rest in _in_melds(cards[size:], rules))


class Telling(Entry):
    """The move after the match so far. The known seat's cards lie as in `held`."""

    def __init__(self, before: Followed, held: HeldHand) -> None:
        super().__init__(before.view(), held)
        self._before = before
        self._own = before.decider == before.seat and before.decision in _WITH_OWN_CARDS
        self._choices = [
            choice
            for choice in before.choices()
            if not self._own or choice.seat != before.seat or choice.action == "count"
        ]
        # The likeliest move waits for its card from the start, which saves a click.
        usual = (c for c in self._choices if c.needs and c.action in ("draw", "discard", "holds"))
        self._usual = None if self._own else next(usual, None)
        if not self._usual and not self._own and len(self._choices) == 1 and self._choices[0].needs:
            self._usual = self._choices[0]
        self._open: dict[Choice | None, Cards] = {}
        self._await(None)

    def _await(self, choice: Choice | None) -> None:
        """Wait for the cards of the move that was chosen, or with none, of the usual one."""
        self._awaited, self._chosen = choice or self._usual, choice is not None
        self._picked = list(self._known) if self._hand_size else []
        self._filled_in = self._picked.copy()

    @property
    def _thrown(self) -> Cards:
        """A knock's discard lies in the hand until the rest of it has been told."""
        last = self._before.record.hands[-1].events[-1:]
        knocks = (e for e in last if e.move.action == "knock" and self._before.decision == "count")
        return Cards(event.move.card for event in knocks if event.move.card)

    @property
    def _known(self) -> Cards:
        """The cards that the other seat, whose move is awaited, is certain to hold."""
        awaited = self._awaited
        if not awaited or awaited.seat == self.view.seat:
            return Cards()
        return Cards((Counter(self._before.known[awaited.seat]) - Counter(self._thrown)).elements())

    @property
    def _hand_size(self) -> int:
        """How many cards are wanted, if they are a whole hand."""
        awaited, view = self._awaited, self.view
        if not awaited or awaited.needs != "cards" or awaited.action not in ("holds", "show"):
            return 0
        knocking = view.rules.finish.ending == "knock" and view.mover == awaited.seat
        return view.counts[awaited.seat] - (knocking or awaited.action == "show")

    def _name(self, choice: Choice) -> str:
        return self._before.players[choice.seat]

    def _filled(self, words: str, choice: Choice) -> str:
        top = self.view.top
        name = self._name(choice)
        words = words.format(name=doer(name), whose=whose(name), top=top.subject if top else "")
        return re.sub(r"\[(\w+)]", lambda verb: does(name, verb[1]), words)

    # What is shown

    @property
    def begun(self) -> bool:
        return self._chosen or super().begun

    @cached_property
    def coming(self) -> View | None:
        ahead = self._before.copy()
        while ahead.decision in PASSABLE and ahead.decider != ahead.seat:
            ahead.play("pass")
        moved_on = ahead.decider != self._before.decider
        return ahead.view() if moved_on and ahead.can_analyse else None

    def prompt(self) -> Prompt:
        awaited = self._awaited
        if awaited and self._chosen:
            cancel = Action("cancel", "Cancel", partial(self._await, None), "escape")
            return self._asking_for(awaited, [cancel])
        others = [*self._buttons(), *self._exact_cut()]
        if awaited:
            return self._asking_for(awaited, others)._replace(targets=list(self._targets))
        if self._own:
            return super().prompt().with_actions(*others)
        return Prompt(self._whose_move(), others, [*self._targets])

    def _whose_move(self) -> str:
        view = self.view
        name = doer(view.players[self._before.decider or 0])
        if any(choice.action == "win" for choice in self._choices):
            return "You are out of this hand. Enter the others' moves, or skip to who won."
        if view.decision in PASSABLE:
            return "What happened next? Passes can be left out."
        return f"What did {name} do?"

    def _asking_for(self, choice: Choice, others: list[Action]) -> Prompt:
        verb, picked = _verb(choice, self._name(choice)), self._picked
        sentence = self._filled(_WORDS[verb][3], choice)
        if choice.action == "draw" and choice.seat != self.view.seat:
            sentence = "The discards were shuffled: click the new upcard."
        elif choice.action == "draw" and not self._chosen and others:
            sentence = "Your turn. If you draw from the stock, click the card that you get."
        if choice.needs == "number":
            return Prompt(sentence, others, pack=Pack(example="A number, then Enter", typing=True))
        actions, several = [], choice.needs == "cards"
        if several:
            size, any_yet = self._hand_size, bool(picked)
            many = f"{len(picked)} of {size}" if size else counted(len(picked), "card")
            sentence += f" So far {many}: {labels(picked)}." if picked else ""
            actions = [
                Action("done", "Done", self._done, "", True, any_yet and len(picked) >= size),
                Action("unpick", "Take back", self._unpick, "z", enabled=any_yet),
            ]
        elif verb == "knock":
            actions = [Action("face-down", "It was face down", lambda: choice.line)]
        if verb == "show":
            bare = choice.line.rstrip(":")
            actions.append(Action("leave-out", "Leave the cards out", lambda: bare))
        example = "Or type them: 7c 8c 9c / Kd Kh X" if several else "Or type it: 8d"
        pack = Pack(self._cards_for(choice), picked, self._known, several, example)
        return Prompt(sentence, [*actions, *others], (), pack)

    def _unpick(self) -> None:
        self._picked.pop()
        del self._filled_in[len(self._picked) :]  # they lie first

    def _cards_for(self, choice: Choice) -> Cards:
        if choice.needs == "cards":
            spare = Counter([*self._before.unseen, *self._known]) - Counter(self._picked)
            return Cards(spare)
        if choice not in self._open:
            self._open[choice] = self._before.cards_for(choice.line)
        return self._open[choice]

    def _buttons(self) -> list[Action]:
        """The cards of a knock or a show are asked for after it, so each needs only one button."""
        actions: dict[str, Action] = {}
        deep = [c for c in self._choices if c.action == "take" and self._depth(c) > 1]
        for choice in sorted(self._choices, key=lambda choice: _ORDER.get(choice.action, 1)):
            verb = _verb(choice, self._name(choice))
            name = f"{verb}-{choice.seat}"
            if choice in (self._usual, *deep) or name in actions or self._is_implied(choice):
                continue
            own, other, key, _ = _WORDS[verb]
            label = self._filled(own if choice.seat == self.view.seat else other, choice)
            if verb == "meld" and self.view.rules.contracts:
                label = "Goes down…"
            elif verb == "show" or (verb in ("draw", "buy", "give") and choice.needs):
                label += "…"
            taken = any(action.key == key for action in actions.values())
            run, likeliest = partial(self._choose, choice), verb == "draw"
            actions[name] = Action(name, label, run, "" if taken else key, likeliest)
        if len(buys := [a for a in actions.values() if a.name.startswith("buy")]) > _MOST_BUYS:
            who = Question("Who bought it?", [(a.label, a.run) for a in buys], True)
            actions = {name: a for name, a in actions.items() if a not in buys}
            actions["buy"] = Action("buy", "A buy…", lambda: who, "b")
        if deep:
            cards = self.view.discards
            answers = [(labels(cards[-self._depth(c) :]), partial(self._choose, c)) for c in deep]
            ask = Question("Which discards were taken?", answers, True)
            actions["take-more"] = Action("take-more", "Several discards…", lambda: ask, "m")
        return list(actions.values())

    def _is_implied(self, choice: Choice) -> bool:
        """Where cards are bought, a button for every pass would bury the moves that matter."""
        view = self.view
        own_buy = (view.decision, view.decider) == ("buy", view.seat)
        drawing = any(each.action == "draw" for each in self._choices)
        return choice.action == "pass" and any(view.rules.claims.buys) and drawing and not own_buy

    def _exact_cut(self) -> list[Action]:
        history = self.view.history
        if len(history) != 1 or history[0].move != Move("cut"):
            return []
        name = self.view.players[history[0].seat]
        return [Action("exact-cut", f"The cut by {name} was exact", lambda: "cut exact")]

    def _depth(self, choice: Choice) -> int:
        return read_move(choice.line.removeprefix(f"{self._name(choice)}:")).number or 1

    @cached_property
    def _targets(self) -> dict[str, Choice]:
        """What a click on each pile means. The first to be asked has the first claim."""
        targets: dict[str, Choice] = {}
        for choice in self._choices:
            if choice.action == "draw":
                targets.setdefault("stock", choice)
            elif choice.action == "take":
                targets.setdefault(f"discards:{self._depth(choice)}", choice)
            elif choice.action == "buy" and choice.seat == self._before.decider:
                targets.setdefault("discards:1", choice)
        return targets

    # What is done

    def _choose(self, choice: Choice) -> object:
        if not choice.needs:
            return choice.line
        self._await(choice)
        return None

    def advised(self, move: Move) -> object:
        """The analysis cannot know what card a draw brings."""
        for choice in self._choices:
            if (choice.seat, choice.action) == (self.view.seat, move.action) and choice.needs:
                return self._choose(choice)
        return Said(self.view.seat, str(move)).line(self.view.players)

    def aim(self, target: str, dragged: list[int] | None) -> object:
        if self._own:
            return super().aim(target, dragged)
        if dragged is None and target in self._targets:
            return self._choose(self._targets[target])
        return None

    def pick(self, card: Card) -> object:
        awaited = self._awaited
        if not awaited and self._own:
            return super().pick(card)
        if not awaited or awaited.needs == "number":
            raise IllegalMove(f"No card is wanted yet. {self._before.prompt}")
        if awaited.needs == "card":
            return self._where(awaited, card) or f"{awaited.line} {card}"
        if card in self._filled_in:  # someone who clicks the whole hand means this very card
            self._filled_in.remove(card)
            self._picked.remove(card)
            self._picked.append(card)
        elif card in self._cards_for(awaited):
            self._picked.append(card)
        elif card in self._picked:
            self._picked.remove(card)
        else:
            raise IllegalMove(f"{card.subject} is known to be elsewhere.")
        return None

    def _where(self, choice: Choice, card: Card) -> object:
        """A card that fits the table in several ways needs a question."""
        view = self.view
        if choice.action not in ("lay", "swap"):
            return None
        moves = [Move("lay", lay_offs=(lay,)) for lay in lay_offs(card, view.melds, view.rules)]
        if choice.action == "swap":
            moves = [Move("swap", card, number=n) for n in range(1, len(view.melds) + 1)]
        ways = [move for move in moves if self._before.check(move)]
        return gestures.which_way(view, [card], ways) if ways else None

    def _done(self) -> str | Move:
        assert self._awaited is not None
        awaited, cards, view = self._awaited, Cards(self._picked), self.view
        if awaited.action != "meld":
            return f"{awaited.line} {cards}"
        rules, step = view.rules, view.steps[awaited.seat]
        contract = rules.contracts[step - 1] if rules.contracts else None
        # The order in which the cards were picked tells where the wild ones lie.
        as_picked = (Move("meld", groups=groups) for groups in _in_melds(cards, rules))
        if found := next(filter(self._before.check, as_picked), None):
            return found
        best = arrange(cards, rules, contract)
        if not best.melds or best.leftover:
            wanted = contract.label if contract else "sets or runs"
            over = f": {labels(best.leftover)} is left over" if best.melds else ""
            raise IllegalMove(f"Those cards do not make {wanted}{over}.")
        return Move("meld", groups=tuple(meld.group for meld in best.melds))

    def typed(self, text: str) -> object:
        awaited, cards = self._awaited, cards_in(text)
        count = next((choice for choice in self._choices if choice.needs == "number"), None)
        if count and text.strip().isdecimal():
            return f"{count.line} {text}"
        if not cards:
            return text
        if not awaited and self._own and self.view.decision == "play" and len(cards) == 1:
            return Move("discard", cards[0])
        if not awaited or awaited.needs != "cards":
            return self.pick(cards[0]) if len(cards) == 1 else text
        if "/" in text or "=" in text:
            return f"{awaited.line} {text}"
        # Cards that were picked already may be typed again.
        picked, whole = self._picked, len(cards) == self._hand_size
        self._picked = [*(() if whole else (Counter(picked) - Counter(cards)).elements()), *cards]
        try:
            return self._done()
        finally:
            self._picked = picked
