"""The buttons and menus round the felt, and the frame that holds them all."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import ipywidgets

from rummylab.analysis.moves.standard import opponents
from rummylab.bots.lineup import BOTS, has_twin
from rummylab.rules import Rules
from rummylab.ui.board.advice import Adviser
from rummylab.ui.board.gestures import Question
from rummylab.ui.board.line import Ply
from rummylab.ui.board.narration import doer
from rummylab.ui.board.prompts import Prompt
from rummylab.ui.board.table_scene import deal_by_deal, house_words
from rummylab.ui.board.tree import Tree
from rummylab.ui.drawing.cards import text_html
from rummylab.ui.shell import Action, Controls, offer, styled


class Panel(NamedTuple):
    """Something that takes the felt's place, such as the rules. `draw` gives its prompt."""

    name: str
    box: Any
    draw: Callable[[], Prompt]


class Toolbar:
    """The board fills its rows and boxes. The steps and the menus follow the tree."""

    def __init__(self, controls: Controls, felt: Any, adviser: Adviser, *classes: str) -> None:
        self._tree, self._adviser = adviser.tree, adviser
        # A key presses the first button that has it, in the order of these rows.
        self.actions = controls.row("rl-actions")
        self.arranging, self.quick, self.steps, self.tools = (
            controls.row("rl-quiet", f"rl-{n}") for n in ("arranging", "quick", "steps", "tools")
        )
        self.title = styled(ipywidgets.HTML(), "rl-title")
        self.fields, self.aside, self.cover = (
            styled(ipywidgets.Box(), f"rl-{name}") for name in ("fields", "aside", "cover")
        )
        self._hands = controls.menu("hand", self._tree.go_to_hand, tooltip="Hand")
        self._rivals = controls.menu("against", self._assume, tooltip="Whom the advice assumes")
        head = styled(ipywidgets.Box([self.title, self.quick.box, self.tools.box]), "rl-head")
        foot = styled(ipywidgets.Box([self.actions.box, self.arranging.box]), "rl-foot")
        parts = [head, felt, foot, self.steps.box, self.fields, self.aside, self.cover]
        self.frame = styled(ipywidgets.Box(parts), "rl-frame", "rl-fitted", *classes)

    def stepping(self) -> Sequence[Action]:
        """The buttons that go through the moves, and that keep, drop or leave a tried line."""
        tree = self._tree
        line, (_, hand, move), last = tree.line, tree.ply, tree.last
        earlier, later = hand > 1 or move > 0, hand < tree.last_hand or move < last
        actions = [
            Action("start", "Start", partial(tree.go_to_move, 0), "home", enabled=move > 0),
            Action("back", "Back", partial(tree.step, -1), "←", enabled=earlier),
            Action("forward", "Next", partial(tree.step, 1), "→", not line.game, later),
            Action("end", "End", partial(tree.go_to_move, last), "end", enabled=move < last),
        ]
        actions = [] if line.task else actions
        if line.may_be_kept and line.matches == tree.main.matches:
            actions.append(Action("keep", "Keep", self._keep, enabled=line.end > line.start))
        if line.parent:
            actions.append(Action("forget", "Drop line", partial(tree.drop, line)))
        if line.parent or (line.game and not tree.live):
            actions.append(Action("return", "To the game", tree.go_to_game, "escape"))
        if actions and self._adviser.reviewing and not line.parent:
            seek = partial(setattr, self._adviser, "seeking")
            actions.append(Action("last-fault", "← Fault", partial(seek, -1), "b"))
            actions.append(Action("next-fault", "Fault →", partial(seek, 1), "n"))
        return actions

    def _keep(self) -> Question | None:
        line = self._tree.line
        if line.parent and line.parent.end > line.fork:
            text = "Make these the real moves? Those that they replace stay only as a tried line."
            return Question(text, [("Yes, keep them", self._tree.keep)], warning=True)
        self._tree.keep()
        return None

    def menus(self, *, editing: bool) -> list[Any]:
        """Of the hands, and beside the analysis, of the styles that it may assume."""
        tree, hands = self._tree, _hands_to_offer(self._tree)
        offer(self._hands, hands, tree.ply._replace(move=0))
        menus = [self._hands] if len(hands) > (tree.ply.hand > 0) else []
        if self._adviser.analysing and not editing:
            usual = " and ".join(opponents(tree.view))
            styles = (n for n, bot in BOTS.items() if n != usual and has_twin(bot, tree.view.rules))
            named = [(f"Against {usual}", ""), *((f"Against {name}", name) for name in styles)]
            chosen = next((name for _, name in named if BOTS.get(name) is tree.against), "")
            offer(self._rivals, named, chosen)
            menus.append(self._rivals)
        return [] if tree.line.task else menus

    def _assume(self, style: str) -> None:
        self._tree.against, self._adviser.reason = BOTS.get(style), None


def _hands_to_offer(tree: Tree) -> list[tuple[str, Ply]]:
    """The deal of each hand, by its name. A log may be huge, so of that it is only one match's."""
    line, end, offered = tree.line, tree.line.end, []
    matches = range(1, line.matches + 1) if tree.main.game else [tree.ply.match]
    for match in matches:
        record = line.record(match)
        for number, hand in enumerate(record.outlines, 1):
            name = f"Match {match}, hand {number}" if matches[1:] else f"Hand {number}"
            name = f"Deal {match}" if deal_by_deal(record.rules) and number == 1 else name
            if hand.result and hand.result.winner is not None:
                name += f": {doer(record.players[hand.result.winner])} won"
            if Ply(match, number) <= end:
                offered.append((name, Ply(match, number)))
    return offered


def title_html(rules: Rules, note: str = "") -> str:
    """The game's name, over its house rules and any `note` in small print."""
    small = f"{house_words(rules)} {note}".strip()
    return text_html(rules.title) + (small and f'<span class="rl-house">{text_html(small)}</span>')
