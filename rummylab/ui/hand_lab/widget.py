"""`hand_lab`: arrange one hand against the optimum, and see its outs and its best discards."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import ipywidgets

from rummylab.analysis.discards import ORDERS
from rummylab.cards import RANKS, Card, Cards, CardsLike, labels, read_card, read_cards, without
from rummylab.engine import read_seed
from rummylab.errors import CardError, RulesError, counted, whole_number
from rummylab.optimiser import (
    Arrangement,
    Explanation,
    as_grouped,
    explain_groups,
    in_order,
    least_score,
    read_hand,
    read_rules,
)
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of
from rummylab.ui.board.felt import FeltShell, arranging_actions, games_to_offer
from rummylab.ui.board.hand_scene import hand_scene, meaning_label
from rummylab.ui.board.held_hand import HeldHand
from rummylab.ui.board.table_scene import house_words, recipe_words
from rummylab.ui.drawing.arrangements import arrangement_html
from rummylab.ui.hand_lab.outs import best_scene, outs_scene, study
from rummylab.ui.hand_lab.situation import Situation
from rummylab.ui.shell import Action, Gesture, Notice, Painter, Scene, offer, script, style, styled


def hand_lab(
    hand: CardsLike | Rules | None = None,
    variant: str | Rules | None = None,
    wild: object = None,
    step: int | None = None,
    *,
    seen: CardsLike = (),
    players: int | None = None,
    seed: int | None = None,
    four_colour: bool = False,
) -> HandLab:
    """A lab in which to arrange one hand, and see its outs and its best discards.

    `hand` is the cards, with "/" between groups; without it a hand is dealt. `variant` is a name
    or house rules, Gin by default, and may come first. `wild` is the open joker or its rank, and
    `step` is the number of the contract to make. `seen` is the cards known to be elsewhere, and
    `players` sets the number of packs. `seed` fixes the deals and draws, and `four_colour` gives
    each suit a colour.
    """
    given: list[Any] = [hand, variant]
    if _names_a_game(hand):
        given.reverse()  # as in play("indian")
    cards, game = given[0], "gin" if given[1] is None else given[1]
    (base, _), (rules, contract) = read_rules(game, None, None), read_rules(game, wild, step)
    situation = Situation(
        base,
        None if rules.open_rank is None else RANKS[rules.open_rank],
        rules.step_number(step) if contract else 1,
        None if players is None else whole_number(players, "players"),
        seen=read_cards(() if seen is None else seen),
    ).with_open_joker(wild)
    rng = Random(read_seed(seed))
    if cards is None:
        # With no seed the first hand is always the same, so that a saved notebook is stable.
        situation = situation.checked().dealt(Random(0) if seed is None else rng, situation.seen)
    else:
        situation = situation._replace(groups=_groups(cards, rules))
    return HandLab(situation.checked(), rng, four_colour)


def _names_a_game(hand: object) -> bool:
    try:
        return isinstance(hand, Rules | str) and bool(rules_of(hand))
    except RulesError:
        return False


def _groups(hand: object, rules: Rules) -> tuple[Cards, ...]:
    return tuple(Cards(group.cards) for group in read_hand(hand, rules))


def _prompt(own: Arrangement, least: int) -> str:
    if not own.cards:
        return "Type some cards, pick them on the map, or deal a hand."
    if own.score > least:
        advice = f"Regroup the cards to save {counted(own.score - least, 'point')}."
    else:
        advice = f"No grouping of these {counted(len(own.cards), 'card')} scores less."
    if own.contract and not own.qualifies:
        return f"Every card counts until your groups make {own.lacking}. {advice}"
    if own.uncapped > own.score:
        return f"The cards count {own.uncapped}, and the most to pay is {own.score}. {advice}"
    return advice


class OutsPanel(Painter):
    _esm = script(Path(__file__).with_name("panel.js"))
    _css = style(Path(__file__).with_name("panel.css"))


class HandLab(FeltShell):
    """Make one with `hand_lab`, and display it."""

    _poll = 30  # most hands' outs take less

    def __init__(self, situation: Situation, rng: Random, four_colour: bool) -> None:
        super().__init__(four_colour, "rl-frame", "rl-hand-lab")
        self._rng, self._history = rng, [situation]  # it ends with the present
        self._showing_best, self._picking, self._order = False, "hand", ""
        self._discarding = situation.has_drawn
        self._panel = OutsPanel(self._receive, "rl-findings")
        self._tools, self._moves = self._controls.row("rl-quiet"), self._controls.row()
        self._arranging = self._controls.row("rl-quiet")
        self._variants = games_to_offer(situation.variant)
        self._pickers = {
            name: self._controls.menu(name, partial(self._choose, name), description=name.title())
            for name in ("game", "wild", "step", "players")
        }
        self._typed = {
            "cards": self._text("cards", "7c 8c 9c / Kh Kd Ks / 2d"),
            "seen": self._text("seen", "discards, melds"),
        }
        title = styled(ipywidgets.HTML("Hand lab"), "rl-title")
        pickers = styled(ipywidgets.HBox(list(self._pickers.values())), "rl-fields")
        self._lay_out(
            styled(ipywidgets.HBox([title, pickers, self._tools.box]), "rl-bar"),
            styled(ipywidgets.HBox(list(self._typed.values())), "rl-bar", "rl-typing"),
            self._felt,
            styled(ipywidgets.HBox([self._moves.box, self._arranging.box]), "rl-bar", "rl-under"),
            self._panel,
        )
        with self._changing():
            self._put(situation)

    @property
    def hand(self) -> str:
        """The cards as they are grouped now, as `score`, `explain` and `discards` take them."""
        return " / ".join(map(str, self._now.groups))

    @property
    def explanation(self) -> Explanation:
        """The grouping as it is now beside the best."""
        return explain_groups(self._held.groups, self._situation.rules, self._situation.contract)

    def __repr__(self) -> str:
        return f"<Hand lab for {self._situation.variant.title}: {self.hand or 'no cards'}>"

    def _still(self) -> str:
        own = as_grouped(self._held.groups, self._situation.rules, self._situation.contract)
        picture = arrangement_html(own, f"Hand lab for {self._situation.variant.title}")
        return f"{picture}<p><i>Run this cell to arrange the cards and see their outs.</i></p>"

    # The cards and the rules

    @property
    def _now(self) -> Situation:
        return self._situation._replace(groups=tuple(Cards(g.cards) for g in self._held.groups))

    def _put(self, situation: Situation) -> None:
        self._situation, self._held = situation.checked(), HeldHand(situation.groups)
        self._least = least_score(situation.cards, situation.rules, situation.contract)
        self._discard: Card | None = None  # whose outs are on the map
        self._refused: Any = None  # the text field whose typing is kept, to be corrected
        before = self._history[-1]
        if (len(before.cards), before.hand_size) != (len(situation.cards), situation.hand_size):
            self._discarding = situation.has_drawn

    def _undo(self) -> None:
        self._put(self._history[-2])
        self._history.pop()

    # Input

    def _text(self, name: str, example: str) -> Any:
        def typed(text: str) -> None:
            self._refused, now = field, self._now
            if name == "cards":
                self._put(now._replace(groups=_groups(text, now.rules)))
            else:
                self._put(now._replace(seen=read_cards(text)))

        field = self._controls.text(name, typed, description=name.title(), placeholder=example)
        return field

    def _choose(self, name: str, value: Any) -> None:
        if name != "game":
            change: dict[str, Any] = {name: value or None}
            self._put(self._now._replace(**change))
            return
        situation, spare = self._now.in_variant(value)
        self._put(situation)
        if spare:
            self._say(f"{value.title} has no room for {labels(spare)}. Undo takes you back.")

    def _obey(self, gesture: Gesture) -> None:
        match gesture["do"]:
            case "pick":
                self._pick(read_card(gesture["n"]), back=bool(gesture.get("back")))
            case "choose":
                self._discard = read_card(gesture["n"])
            case "order" if gesture["by"] in ORDERS:
                self._order = gesture["by"]
            case "picking":
                self._picking = "seen" if gesture["to"] == "seen" else "hand"
            case "before":
                self._discarding, self._discard = gesture["to"] == "discard", None
            case "key" if gesture["key"] == "escape":
                self._held.selected = set()
            case _:
                self._held.obey(gesture)

    def _pick(self, card: Card, *, back: bool) -> None:
        """Add a copy to the hand or the seen cards. With none left to add, all go back."""
        now, seen = self._now, self._picking == "seen"
        pile = now.seen if seen else now.cards
        if back or card not in now.unseen:
            gone = [card] * (min(pile.count(card), 1) if back else pile.count(card))
            if not gone and not back:
                where = "in the hand" if seen else "among the seen cards"
                raise CardError(f"Every {card.label} is {where} already.")
            self._put(now._replace(seen=without(pile, gone)) if seen else now.without(gone))
        else:
            self._put(now._replace(seen=Cards((*pile, card))) if seen else now.with_card(card))

    def _let_go(self, *, to_seen: bool) -> None:
        kept = tuple(Cards(group.cards) for group in self._held.split(selected=False))
        seen = Cards(self._situation.seen + self._held.chosen) if to_seen else self._situation.seen
        self._put(self._now._replace(groups=kept, seen=seen))

    def _arrange_at_best(self) -> None:
        self._held.regroup(self.explanation.best.melds)

    # Output

    def _make_scene(self) -> Scene:
        situation, held = self._now, self._held
        if situation != self._history[-1]:  # a change of any kind is a step for Undo
            self._history.append(situation)
        self._show_fields(situation)
        self._show_buttons(situation)
        self._show_outs(situation)
        own = as_grouped(held.groups, situation.rules, situation.contract)
        opening = situation.rules.laying.opening_meld > 0
        hand = hand_scene(held, situation.rules, contract=situation.contract, opening=opening)
        hand["score"] = {"label": f"Best {self._least} · Yours", "value": own.score}
        for group, scene in zip(held.groups, hand["groups"], strict=True):
            if situation.contract and not own.qualifies and scene["tone"] == "good":
                note = f"Counts {own.rules.value(group.cards)} without the contract"
                scene |= {"note": note, "tone": "waiting"}
        prompt = _prompt(own, self._least)
        notices = [Notice(say(situation.variant)) for say in (house_words, recipe_words)]
        return {"hand": hand, "live": True, "prompt": prompt, "notices": notices}

    def _show_outs(self, situation: Situation) -> None:
        aims, cards = situation.contract or situation.rules.finish.ending == "show", situation.cards
        order = self._order or ("missing" if aims else "score")
        ungrouped = situation._replace(groups=(in_order(cards),))  # regrouping changes no out
        found = self._background.ask(study, ungrouped, self._discarding) if cards else {}
        self._panel.show({
            **outs_scene(situation, found, order, self._discard),
            "working": found is None,
            "order": order,
            "picking": self._picking,
            "before": "discard" if self._discarding else "draw",
            "best": best_scene(self.explanation) if self._showing_best and cards else None,
            "four_colour": self._four_colour,
        })  # fmt: skip

    def _show_fields(self, situation: Situation) -> None:
        variant = situation.variant
        wilds = [("jokers only", ""), *((meaning_label(rank), rank) for rank in RANKS)]
        steps = [(f"{n}: {contract.label}", n) for n, contract in enumerate(variant.contracts, 1)]
        lists: dict[str, tuple[list[tuple[str, Any]], object]] = {
            "game": (self._variants, variant),
            "wild": (wilds if variant.deal.open_joker else wilds[:1], situation.wild or ""),
            "step": (steps or [("", 1)], situation.step),
            "players": ([(str(size), size) for size in situation.sizes], situation.table_size),
        }
        for name, (options, value) in lists.items():
            offer(self._pickers[name], options, value)
            self._pickers[name].layout.display = None if len(options) > 1 else "none"
        for name, text in (("cards", self.hand), ("seen", str(situation.seen))):
            if self._typed[name] is not self._refused:
                self._typed[name].value = text

    def _show_buttons(self, situation: Situation) -> None:
        some, any_cards = bool(self._held.selected), bool(situation.cards)
        clear = partial(self._put, situation._replace(groups=(), seen=Cards()))
        discard, remove = (partial(self._let_go, to_seen=seen) for seen in (True, False))
        self._tools.show([
            Action("random", "Deal", lambda: self._put(situation.dealt(self._rng)), "n"),
            Action("clear", "Clear", clear, "c", enabled=any_cards or bool(situation.seen)),
            Action("undo", "Undo", self._undo, "u", enabled=len(self._history) > 1),
            self._colours(),
        ])  # fmt: skip
        best = f"{'Hide' if self._showing_best and any_cards else 'Show'} the best"
        toggle = partial(setattr, self, "_showing_best", not self._showing_best)
        self._moves.show([
            Action("best", best, toggle, "b", True, any_cards),
            Action("draw", "Draw", lambda: self._put(situation.after_a_draw(self._rng)), "d"),
            Action("discard", "Discard", discard, "x", enabled=some),
            Action("remove", "Remove", remove, "m", enabled=some),
        ])  # fmt: skip
        arranging = arranging_actions(self._held, situation.rules, self._arrange_at_best)
        self._arranging.show(arranging if any_cards else [])
