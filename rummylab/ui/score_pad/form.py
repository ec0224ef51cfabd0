"""The boxes in which one hand is typed."""

from collections.abc import Callable

import ipywidgets as widgets

from rummylab.engine import Standings
from rummylab.records.score_pad import entries
from rummylab.records.score_pad.entries import Entry, Seat
from rummylab.rules import Rules
from rummylab.ui.drawing.cards import text_html
from rummylab.ui.score_pad.sheet import faint_html
from rummylab.ui.shell import Controls, styled


def row_of(*children: widgets.Widget) -> widgets.HBox:
    return widgets.HBox(children, layout={"flex_flow": "row wrap", "align_items": "center"})


def label(html: str) -> widgets.HTML:
    # A widget's own description would be typeset as mathematics.
    return widgets.HTML(html, layout=wide(190))


def wide(pixels: int) -> dict[str, str]:
    """A layout of this width, which shrinks to fit a phone."""
    return {"width": f"{pixels}px", "max_width": "calc(100% - 4px)"}


def typed_in(box: widgets.Widget) -> list[object]:
    """What the text boxes and lists in `box` hold, in the page's order, as entering.js sends it."""
    if isinstance(box, widgets.Text | widgets.Dropdown):
        return [box.value if isinstance(box, widgets.Text) else box.index]
    return [value for child in getattr(box, "children", ()) for value in typed_in(child)]


def _box(hint: str, width: int = 210) -> widgets.Text:
    return widgets.Text(placeholder=hint, layout=wide(width))


class SeatRow:
    def __init__(self, name: str, rules: Rules) -> None:
        self._name, self._rules = name, rules
        self.label = label("")
        options = [(words, did) for did, words in entries.choices(rules).items()]
        self.did = widgets.Dropdown(options=options, layout=wide(150))
        held = "cards left" if rules.finish.ending == "out" else "unmelded cards"
        self.left = _box(f"{held}, or points")
        self.played = _box("cards played, or points")
        boxes = [self.left, self.played] if entries.counts_played(rules) else [self.left]
        self.rejoins = widgets.Checkbox(indent=False, layout=wide(150))
        self.box = row_of(self.label, self.did, *boxes, self.rejoins)
        self._playing = True

    @property
    def dealt_in(self) -> bool:
        return self._playing or self.rejoins.value

    @property
    def seat(self) -> Seat:
        left = "" if self.did.value in entries.NOTHING_TO_COUNT else self.left.value
        return Seat(left, self.did.value if self.dealt_in else "", self.played.value)

    def show(self, entry: Entry, n: int, before: Standings) -> None:
        seat, step, may_rejoin = entry.seats[n], before.steps[n], n in before.may_rejoin
        contract = self._rules.contracts and f"Step {step}: {self._rules.contract(step).label}"
        own = contract if self._rules.match.format == "own-steps" else ""
        name = f'<div style="line-height:1.3;overflow-wrap:anywhere">{text_html(self._name)}</div>'
        self.label.value = name + faint_html(
            f"out on {before.totals[n]}" if may_rejoin else own or ""
        )
        self._playing = before.playing[n]
        self.did.value = seat.did if seat.did in entries.choices(self._rules) else ""
        self.left.value, self.played.value = seat.left, seat.played
        self.rejoins.value = may_rejoin and n in entry.rejoined
        self.rejoins.description = f"rejoins on {before.rejoin_total}" if may_rejoin else ""
        self.rejoins.layout.display = None if may_rejoin else "none"
        self.box.layout.display = None if self._playing or may_rejoin else "none"

    def draw(self) -> None:
        self.did.disabled = self.played.disabled = not self.dealt_in
        nothing = self.did.value in entries.NOTHING_TO_COUNT
        self.left.disabled = nothing or not self.dealt_in
        self.left.layout.visibility = "hidden" if nothing else None


class HandForm:
    def __init__(
        self,
        controls: Controls,
        rules: Rules,
        players: tuple[str, ...],
        changed: Callable[[], None],
    ) -> None:
        self._rules = rules
        self.rows = [SeatRow(name, rules) for name in players]
        self.step = controls.keep(widgets.HTML())
        self.card = _box("such as 7s", 150)
        cutters = [("nobody", -1), *((name, seat) for seat, name in enumerate(players))]
        self.cutter = widgets.Dropdown(options=cutters, layout=wide(150))
        parts = [self.step] if rules.match.format == "steps" else []
        if asked := entries.card_asked(rules):
            parts.append(row_of(label(f"<i>{asked.capitalize()}</i>"), self.card))
        if rules.deal.cut_bonus:
            parts.append(row_of(label("<i>Exact cut by</i>"), self.cutter))
        help_line = widgets.HTML(
            faint_html(_how_to_type(rules)) + faint_html(entries.if_void(rules))
        )
        self.box = widgets.VBox([*parts, *(row.box for row in self.rows), help_line])
        styled(self.box, "rl-hand-form")
        typed = [each for row in self.rows for each in (row.did, row.left, row.played, row.rejoins)]
        for control in (self.card, self.cutter, *typed):
            controls.field(control, lambda _: changed())

    @property
    def entry(self) -> Entry:
        cutter = None if self.cutter.value < 0 else self.cutter.value
        rejoined = tuple(n for n, row in enumerate(self.rows) if row.rejoins.value)
        return Entry(tuple(row.seat for row in self.rows), self.card.value, cutter, rejoined)

    def show(self, entry: Entry | None, before: Standings) -> None:
        entry = entry or Entry((Seat(),) * len(self.rows))
        for n, row in enumerate(self.rows):
            row.show(entry, n, before)
        self.card.value = entry.card
        self.cutter.value = -1 if entry.cutter is None else entry.cutter
        if self._rules.contracts:
            step = before.steps[0]
            self.step.value = f"<b>Step {step}:</b> {self._rules.contract(step).label}"


def _how_to_type(rules: Rules) -> str:
    text = "Type cards (Kh 10s 4d, or just K 10 4; X is a joker) or points (24, or 10+10+4), "
    text += "and press Enter. "
    if rules.finish.ending == "show":
        return text + "Or type the whole hand, with / between its groups."
    if rules.finish.ending == "knock":
        return text + "Leave out any cards that were laid off."
    return text + "Put / between the melds played." if entries.counts_played(rules) else text
