"""What the board asks of the person at the screen, and the ways in which they can answer."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import NamedTuple

from rummylab.cards import CARDS, Card, Cards, labels, read_cards
from rummylab.engine import CALL, DRAW, DROP, PASS, REJOIN, Move, View
from rummylab.engine.melding import may_lay_off, melds_freely, must_open
from rummylab.engine.options import endings, legal
from rummylab.errors import CardError, IllegalMove, counted
from rummylab.melds.groups import readings
from rummylab.melds.laying import lay_offs
from rummylab.melds.meld import Group
from rummylab.optimiser import cards_missing
from rummylab.rules import Rules
from rummylab.rules.settings import UNLIMITED
from rummylab.ui.board import gestures
from rummylab.ui.board.gestures import Question
from rummylab.ui.board.held_hand import HeldHand, best_opening, melds_to_defend_on
from rummylab.ui.board.narration import card_words, doer
from rummylab.ui.shell import Action, Scene

_DEEP_DRAW_BUTTONS = 3  # any more are folded into one
_JUST_DISCARD = "Select a card and discard it, or drag it to the discards."


class Pack(NamedTuple):
    """The cards that can be named by a click, and the box in which they can be typed."""

    open: Collection[Card] = ()
    picked: Sequence[Card] = ()
    known: Collection[Card] = ()  # to be in the hand that is asked about
    several: bool = False  # whether a second click on a card means a second copy
    example: str = "Or type a move"
    typing: bool = False  # whether only typing can answer

    def scene(self, rules: Rules) -> Scene:
        lists = {name: list(map(int, getattr(self, name))) for name in ("open", "picked", "known")}
        wild = [int(card) for card in CARDS if rules.wild[card]]
        return self._asdict() | lists | {"wild": wild, "jokers": rules.deal.jokers_per_pack > 0}


class Prompt(NamedTuple):
    sentence: str
    actions: Sequence[Action] = ()  # each gives a move to make, a Question to ask first, or None
    targets: Sequence[str] = ()  # the places on the felt that light up
    pack: Pack = Pack()

    def with_actions(self, *more: Action) -> Prompt:
        return self._replace(actions=[*self.actions, *more])


class Entry:
    """A move in the making, by a seat whose cards are `held`. Methods answer as actions do."""

    def __init__(self, view: View, held: HeldHand) -> None:
        self.view, self.held = view, held

    @property
    def begun(self) -> bool:
        """Whether anything of the move has been entered."""
        return bool(self.held.selected)

    @property
    def coming(self) -> View | None:
        """The seat's next decision, if it is worth weighing before the others have passed."""
        return None

    def prompt(self) -> Prompt:
        prompt = _PROMPTS[self.view.decision or ""](self.view, self.held)
        return prompt._replace(pack=Pack(self.view.hand, self.held.chosen))

    def aim(self, target: str, dragged: list[int] | None) -> object:
        """Follow a click on a place on the felt, or cards that were `dragged` there."""
        held = self.held
        held.selected = held.selected if dragged is None else set(dragged) & set(held.ids)
        return gestures.meant_by(self.view, held, target, dragged=bool(dragged))

    def pick(self, card: Card) -> object:
        """Follow a click in the pack. Like one in the hand, it selects the card and no more."""
        if card not in self.held.cards:
            raise IllegalMove(f"You do not hold {card.subject}.")
        self.held.selected = self.held.find([card])
        return None

    def typed(self, text: str) -> object:
        return text

    def advised(self, move: Move) -> object:
        return move


def cards_in(text: str) -> Cards | None:
    """The cards, if the text is nothing else."""
    try:
        return read_cards(text.replace("/", " ")) or None
    except CardError:
        return None


def _button(name: str, label: str, move: Move, key: str = "", primary: bool = False) -> Action:
    return Action(name, label, lambda: move, key, primary)


_PASS = _button("pass", "Pass", PASS, "p")
_GREEN_PASS = _PASS._replace(primary=True)
_DRAW = _button("draw", "Draw from stock", DRAW, "d", True)


def answers_to(question: Question) -> Prompt:
    actions = [
        Action(
            f"answer-{number}",
            label,
            answer if callable(answer) else partial(Move, *answer),
            key=str(number) if number < 10 else "",
            primary=number == 1 and not question.warning,
        )
        for number, (label, answer) in enumerate(question.answers, 1)
    ]
    cancel = Action("cancel", question.otherwise, lambda: None, "escape")
    return Prompt(question.text, [*actions, cancel])


def _cut(view: View, held: HeldHand) -> Prompt:
    bonus = view.rules.deal.cut_bonus
    prize = f"takes {bonus} off your score" if view.rules.lowest_wins else f"scores {bonus}"
    prompt = f"Cut the pack: with luck you lift exactly {view.exact_cut} cards, which {prize}."
    cut = _button("cut", "Cut", Move("cut", number=view.exact_cut), "c", True)
    return Prompt(prompt, [cut], ("stock",))


def _takes(view: View) -> tuple[list[Action], list[str]]:
    deepest = len(view.discards) if view.rules.draw.deep_draw else 1
    actions, targets = [], []
    for move in legal(view, (Move("take", number=n) for n in range(1, deepest + 1))):
        card = card_words(move.cards)
        if move.number:
            label = f"Take {move.number}, to {card}"
            key = str(move.number) if move.number < 10 else ""
            actions.append(_button(f"take-{move.number}", label, move, key))
        else:
            actions.append(_button("take", f"Take {card}", move, "t"))
        targets.append(f"discards:{move.number or 1}")
    deep = [action for action in actions if action.name != "take"]
    if len(deep) > _DEEP_DRAW_BUTTONS:
        answers = [(labels(action.run().cards), action.run) for action in deep]
        ask = Question("Which discard do you take, with all those above it?", answers, True)
        actions[-len(deep) :] = [Action("take-more", "Take several…", lambda: ask, "m")]
    return actions, targets


def _offered(view: View, held: HeldHand) -> Prompt:
    takes, targets = _takes(view)
    top = card_words(view.discards[-1:])
    if view.rules.draw.offer_upcard and view.upcard_showing:
        prompt = f"The upcard is offered to you: take {top}, or pass."
        return Prompt(prompt, [*takes, _GREEN_PASS], targets)
    take, it = (f"take {top}, or ", "it") if takes else ("", top)
    prompt = f"Your turn: {take}draw from the stock and let the others buy {it}."
    return Prompt(prompt, [_DRAW._replace(run=lambda: PASS), *takes], ("stock", *targets))


def _draw(view: View, held: HeldHand) -> Prompt:
    actions, targets = _takes(view)
    take = f"take {card_words(view.discards[-1:])}" if actions else ""
    if any(action.name != "take" for action in actions):
        take = "take a raised discard with all those above it"
    if view.check(DRAW):
        prompt = f"Your turn: draw from the stock{f', or {take}' if take else ''}."
        actions.insert(0, _DRAW)
        targets.append("stock")
    else:
        prompt = f"The stock is empty: {f'{take}, or ' if take else ''}end the hand."
        actions.append(_button("pass", "End the hand", PASS, "p", not take))
    if view.check(DROP):
        actions.append(Action("drop", "Drop", partial(gestures.drop, view), "o"))
    return Prompt(prompt, actions, targets)


def _buy(view: View, held: HeldHand) -> Prompt:
    top, buys = card_words(view.discards[-1:]), view.buys_left[view.seat]
    penalty = view.rules.claims.penalty_cards
    extra = "an extra card" if penalty == 1 else counted(penalty, "extra card")
    left = "" if buys == UNLIMITED else f": you have {counted(buys, 'buy')} left"
    actions = [_button("buy", f"Buy {top}", Move("buy"), "b"), _GREEN_PASS]
    prompt = f"Buy {top}, with {extra} from the stock, or pass{left}."
    return Prompt(prompt, actions, ("discards:1",))


def _call(view: View, held: HeldHand) -> Prompt:
    offender, top = doer(view.players[view.mover]), card_words(view.discards[-1:])
    actions = [_button("call", "Call rummy", CALL, "c", True), _PASS]
    gain = " to play it and have the turn" if view.rules.claims.call_discard else ""
    prompt = f"{offender} discarded {top}, which fits a meld: call rummy{gain}, or pass."
    return Prompt(prompt, actions, ("discards:1",))


def _rejoin(view: View, held: HeldHand) -> Prompt:
    """Neither button is green, so that the Enter which ended the hand cannot answer too."""
    back_on = 1 + max(total for total, live in zip(view.totals, view.playing, strict=True) if live)
    rejoin = _button("rejoin", f"Rejoin on {back_on}", REJOIN, "j")
    actions = [rejoin, _PASS._replace(label="Stay out")]
    out = f"{view.players[view.seat]}: {view.totals[view.seat]} puts you out of the pool."
    return Prompt(f"{out} Rejoin on {back_on}, once only, or stay out.", actions)


def _give(view: View, held: HeldHand) -> Prompt:
    offender, actions = view.players[view.mover], []
    if not any(view.check(Move("give", card)) for card in view.hand):
        prompt = f"Rummy was called on {offender}, but you cannot spare a card, so pass."
        return Prompt(prompt, [_GREEN_PASS])
    if len(held.chosen) == 1:
        give = Move("give", held.chosen[0])
        actions.append(_button("give", f"Give {card_words(give.cards)}", give, "x", True))
    prompt = f"Rummy was called: select a card to give to {offender}, or pass."
    theirs = [f"meld:{n}" for n, owner in enumerate(view.owners, 1) if owner == view.mover]
    return Prompt(prompt, [*actions, _PASS], theirs if actions else ())


def _defend(view: View, held: HeldHand) -> Prompt:
    knocker = doer(view.players[view.mover])
    prompt = f"{knocker} knocked: group your melds and lay down; loose cards that fit are laid off."
    if view.melds and not melds_to_defend_on(view):
        prompt = f"{knocker} went gin: group your melds and lay down; nothing can be laid off."
    run = partial(gestures.defend, view, held)
    return Prompt(prompt, [Action("defend", "Lay down my hand", run, "m", True)])


def _arrange(view: View, held: HeldHand) -> Prompt:
    shower = doer(view.players[view.mover])
    prompt = f"{shower} made a valid show: group your cards to cost the least, then lay them down."
    if view.rules.scoring.deal_show and not view.has_drawn[view.seat]:
        prompt += " You have had no turn, so you pay half."
    move = Move("arrange", groups=held.groups)
    return Prompt(prompt, [_button("arrange", "Lay down my hand", move, "m", True)])


def _play(view: View, held: HeldHand) -> Prompt:
    out = view.rules.finish.ending == "out"
    prompt, actions, targets, _ = (_melding if out else _declaring)(view, held)
    if len(held.chosen) == 1 and view.check(discard := Move("discard", held.chosen[0])):
        label = f"Discard {card_words(discard.cards)}"
        button = _button("discard", label, discard, "x", not actions)
        # A card that fits a meld is better laid off, but a knock or a show is the rarer choice.
        actions = [*actions, button] if out else [button._replace(primary=True), *actions]
        targets = [*targets, "discards:1"]
    elif len(held.chosen) == 1 and not actions:
        prompt = view.check(Move("discard", held.chosen[0])).reason
    return Prompt(prompt, actions, targets)


def _declaring(view: View, held: HeldHand) -> Prompt:
    possible, actions = endings(view), []
    card = held.chosen[0] if len(held.chosen) == 1 else None
    if view.rules.finish.ending == "knock":
        if possible and (card is None or any(move.card is card for move in possible)):
            actions.append(Action("knock", "Knock", partial(gestures.knock, view, held), "k"))
        ready = "You can knock now, or select a card and discard it to play on."
    else:
        if possible or card:
            actions.append(Action("show", "Show", partial(gestures.show, view, held), "k"))
        ready = "Your cards make a valid hand: show it, or select a card and discard it."
    return Prompt(ready if possible else _JUST_DISCARD, actions)


def _melding(view: View, held: HeldHand) -> Prompt:
    rules, contract, chosen = view.rules, view.contract, held.chosen
    actions, can = [], []
    go_down = Action("meld", "Go down", lambda: gestures.go_down(view, held), "m", len(chosen) != 1)
    if contract and not view.down[view.seat]:
        if not cards_missing(view.hand, rules, contract):
            actions.append(go_down)
            can.append("go down with your contract")
    elif must_open(view):
        if best_opening(view):
            actions.append(go_down._replace(label="Open"))
            can.append(f"open with melds worth {rules.laying.opening_meld}, laid together")
    elif melds_freely(view):
        ready = [group for group in held.groups if _may_meld(view, group)]
        if len(chosen) >= min(rules.melds.min_set, rules.melds.min_run):
            actions.append(Action("meld", "Meld", partial(gestures.meld, view, held), "m", True))
        elif ready and not chosen:
            run = partial(gestures.name_wilds, view, (ready[0],))
            actions.append(Action("meld", f"Meld {labels(ready[0].cards)}", run, "m", True))
        if ready or any(move.action == "meld" for move in view.options()):
            can.append("meld a set or a run")
    targets = ["table"] if can else []
    if may_lay_off(view):
        if ways := gestures.ways_to_lay_off(view, chosen):
            verb = "Swap in" if all(way.action == "swap" for way in ways) else "Lay off"
            run_lay = partial(gestures.lay_off, view, held)
            actions.append(Action("lay", f"{verb} {card_words(chosen)}", run_lay, "l", True))
            targets += [f"meld:{gestures.meld_number(way)}" for way in ways]
        fitting = {card for card in view.hand if any(lay_offs(card, view.melds, rules))}
        if ways or fitting:
            which = card_words([*fitting]) if len(fitting) == 1 else "a card"
            can.append(f"lay off {which} on a meld")
    if view.duties.owed:
        prompt = f"You must play {card_words(view.duties.owed)} on the table before you discard."
        if must_open(view):
            prompt += f" First open with melds worth {rules.laying.opening_meld}."
    elif can:
        prompt = f"You can {' or '.join(can)}; to end your turn, select a card and discard it."
    else:
        prompt = _JUST_DISCARD
    return Prompt(prompt, actions, targets)


def _may_meld(view: View, group: Group) -> bool:
    return any(view.check(Move("meld", groups=(way.group,))) for way in readings(group, view.rules))


_PROMPTS: dict[str, Callable[[View, HeldHand], Prompt]] = {
    "cut": _cut,
    "offer": _offered,
    "buy": _buy,
    "draw": _draw,
    "play": _play,
    "call": _call,
    "give": _give,
    "defend": _defend,
    "arrange": _arrange,
    "rejoin": _rejoin,
}
