"""`play`: a live table in a notebook cell."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from numbers import Real
from typing import Any
from weakref import WeakValueDictionary

from rummylab.analysis.review.verdicts import judge_move
from rummylab.bots import Bot
from rummylab.bots.expert import expert, stand_in
from rummylab.bots.lineup import BOTS
from rummylab.engine import Match, Move, Record, View
from rummylab.errors import RummyError
from rummylab.game import Game
from rummylab.records.autosave import Autosave
from rummylab.records.files import PathLike
from rummylab.records.log import Log
from rummylab.rules import Rules
from rummylab.rules.variants import rules_of
from rummylab.ui.board.advice_scene import verdict_words
from rummylab.ui.board.gestures import Question
from rummylab.ui.board.line import Line, Ply
from rummylab.ui.board.played import PlayedLine, bot_called, played_by
from rummylab.ui.board.prompts import Prompt
from rummylab.ui.board.toolbar import Panel
from rummylab.ui.board.widget import Board
from rummylab.ui.lesson_folder import lesson_game_file
from rummylab.ui.shell import Action, Notice, Scene, switch
from rummylab.ui.table.bookmark import Bookmark
from rummylab.ui.table.resuming import game_in, open_game
from rummylab.ui.table.seating import Call, Opponents, People, bots_for, new_game, resumed_seats
from rummylab.ui.table.set_up import SetUpPanel

# By the game's id. Running a cell again makes a second table, and only one may move the bots.
_NEWEST: WeakValueDictionary[int, Table] = WeakValueDictionary()


def play(
    variant: str | Rules | Game | None = None,
    *,
    players: People = None,
    bots: Opponents = None,
    seed: int | None = None,
    file: PathLike | None = None,
    four_colour: bool = False,
    pace: float = 0.7,
) -> Table:
    """A table to play on.

    `variant` is a variant's name, house rules, or a `Game` to go on with. Without it the table
    opens on the set-up panel. `players` is your name, the names of people who share the screen,
    or the number of seats; for a `Game`, it names the people among its players. `bots` is a bot
    for every spare seat, a list of bots, or a number of simple ones. `seed` fixes the deals.
    With a `file`, each move is saved as it is made, and a game found there is resumed, with
    the people and bots that it had. In a lesson, a game with no `file` is given one.
    `four_colour` gives each suit a colour. `pace` is the pause before each bot's move, in seconds.
    """
    if not isinstance(pace, Real) or not 0 <= pace <= 60:
        raise RummyError(f"pace is a bot's pause in seconds, from 0 to 60, not {pace!r}.")
    # Each is read more than once.
    players = list(players) if isinstance(players, Iterator) else players
    bots = list(bots) if isinstance(bots, Iterator) else bots
    found = game_in(file) if variant is None and file is not None else None
    seats: dict[int, Bot] = {}
    if found:
        game = found
    elif not isinstance(variant, Game):
        rules = rules_of("basic" if variant is None else variant)
        game, seats = new_game(rules, players, bots, seed)
    elif seed is None:
        game, seats = variant, bots_for(variant, players, bots)
    else:
        raise RummyError("A Game has its seed already, so leave out seed=.")
    seeded, unsaved = seed is not None or isinstance(variant, Game), None
    if file is None and variant is not None and (kept := lesson_game_file(game, seeded=seeded)):
        looks: dict[str, Any] = {"four_colour": four_colour, "pace": pace}
        try:
            return play(variant, players=players, bots=bots, seed=seed, file=kept, **looks)
        except RummyError as error:  # nobody asked for this file, so it must not stop the lesson
            unsaved = Notice(f"This game is not being saved. {error}", "trouble")
    table = Table(four_colour=four_colour, pace=float(pace), file=file)
    try:
        if found:
            table.start(game, seats, Call.with_file_alone(players, bots))
        elif variant is None:
            table.suggest(game, seats, seed)
        else:
            call = Call.with_game(game, seats, players, bots)
            table.start(game, seats, call, any_seed=seed is None)
    except BaseException:
        table.close()
        raise
    if unsaved:
        table.tell(unsaved)
    return table


class Table(Board):
    """A match against bots or between people. Make one with `play`, and display it."""

    _main: PlayedLine

    def __init__(
        self, *, four_colour: bool = False, pace: float = 0.7, file: PathLike | None = None
    ) -> None:
        super().__init__(four_colour, pace=pace)
        self._file = file
        self._saved: Autosave[Game] | None = None
        self._bookmark: Bookmark | None = None
        self._dealt = False  # until then, the game only stands behind the set-up panel
        self._retired = self._tutoring = False
        self._unknown: Sequence[int] = ()  # the seats of a saved game that must be asked about
        self._unjudged: list[tuple[PlayedLine, Ply, View]] = []  # where the tutor has yet to look

    @property
    def game(self) -> Game:
        """The match on the table. A move played on it shows here, and the bots answer at once."""
        return self._main.game

    @property
    def log(self) -> Log:
        """Every match played at this table, or kept in its file, as far as it has gone."""
        return self._saved.log if self._saved else Log([*self._main.earlier, self.game.record])

    def start(
        self, game: Game, bots: dict[int, Bot], call: Call | None = None, *, any_seed: bool = True
    ) -> None:
        """Play `game` next, with `bots` by seat and people in the other seats.

        A game in the table's file is resumed instead, with its own seats and what the `call`
        adds to them. Unless `any_seed`, the seeds must agree.
        """
        with self._changing():
            seats, opening = played_by(game, bots), self._saved is None
            earlier = [*self._main.earlier] if self._dealt else []
            if self._saved:
                game.note_players(seats)
                self._saved.next_match(game)
            elif self._file is not None:
                report = self._on_saving
                self._saved = open_game(self._file, game, seats, any_seed=any_seed, report=report)
                self._bookmark = Bookmark(self._saved.file.path)
            elif self._dealt and self._main.moves_to_undo():
                earlier.append(self.game.record)
            if opening and (saved := self._saved) and saved.resumed:
                call = call or Call.with_game(game, bots, None, list(bots.values()))
                self._resume(*resumed_seats(saved.game.players, saved.game.record.played_by, call))
            else:
                self._sit(game, bots, earlier)
            self._dealt = True
            if not self._in_browser and not self._main.reading:
                self._main.settle(past_results=True)
            self._tree.catch_up(self._main)

    def suggest(self, game: Game, bots: dict[int, Bot], seed: int | None) -> None:
        """Open the set-up panel, filled in from a `game`, its `bots` and a `seed`."""
        with self._changing():
            self._sit(game, bots)
            self._set_up(seed)

    def tell(self, notice: Notice) -> None:
        """Show a `notice` under the cards, until the next input."""
        with self._changing():
            self._say(*notice)

    def close(self) -> None:
        """Take the table off the screen and free its file. `game` and `log` remain."""
        with self._changing():
            if self._saved:
                self._saved.close()
            super().close()

    def __repr__(self) -> str:
        if not self._dealt:
            return "<Table: choose a game and deal>"
        if unknown := [self.game.players[seat] for seat in self._unknown]:
            return f"<Table of {self.game.rules.title}: who plays for {', '.join(unknown)}?>"
        return f"<Table of {repr(self.game)[1:]}"

    def _still(self) -> str:
        return f"{self._picture() if self._dealt else ''}<p><i>Run this cell to play.</i></p>"

    # Games

    def _sit(self, game: Game, bots: Mapping[int, Bot], earlier: Sequence[Record] = ()) -> None:
        game.note_players(played_by(game, bots), game.record.moves_given)
        earlier = self._saved.log.records[:-1] if self._saved else earlier
        self._plant(PlayedLine(game, bots, earlier=earlier))

    def _plant(self, main: Line) -> None:
        assert isinstance(main, PlayedLine)
        super()._plant(main)
        self._main, self._retired, self._unjudged = main, False, []
        other, _NEWEST[id(main.game)] = _NEWEST.get(id(main.game)), self
        if other not in (None, self) and other.game is main.game:
            other._retire()  # noqa: SLF001

    def _retire(self) -> None:
        with self._changing():
            self._retired = self._main.paused = True
            self._tree.watch([])

    def _resume(self, bots: dict[int, Bot], unknown: Sequence[int]) -> None:
        assert self._saved is not None and self._bookmark is not None
        self._sit(self._saved.game, bots)
        self._unknown, self._main.paused = unknown, bool(unknown)
        if not unknown:
            self._saved.start_again(self._main.earlier)  # with the seats as they now are
            self._bookmark.restore(self._main)
        self._tree.catch_up(self._main)

    def _seat_as(self, bot: Bot | None) -> None:
        """Take the answer to who plays a seat of a saved game. No `bot` means a person."""
        seat, *others = self._unknown
        self._resume({**self._main.bots, **({seat: bot} if bot else {})}, others)
        if self._saved and self._saved.saving and not others:
            self._saved.flush()

    def _next_match(self) -> None:
        last = self.game.record
        match = Match(last.rules, last.players, last.seed, last.number + 1)
        self.start(Game.from_match(match), dict(self._main.bots))

    def _new_game(self) -> Question | None:
        if self.game.over or not self._main.moves_to_undo():
            self._set_up()
            return None
        text = "Leave this match unfinished, and set up a new one?"
        return Question(text, [("Yes, new game", self._set_up)], warning=True)

    def _set_up(self, seed: int | None = None) -> None:
        controls = self._controls.section("panel")
        form = SetUpPanel(controls, self.game, self._main.bots, seed, self.start)
        back = [self._closing("Back to the game")] if self._dealt else []
        self._panel = Panel("new", form.box, lambda: form.draw().with_actions(*back))

    def _on_change(self, line: Line) -> None:
        super()._on_change(line)
        if not self._dealt and not self._busy:  # playing the game behind the panel chooses it
            self.start(self.game, dict(self._main.bots))

    def _on_saving(self, _trouble: str | None) -> None:
        with self._changing():
            pass  # drawing again shows the trouble

    # The tutor

    def _play(self, move: Move | str) -> None:
        line, ply, view = self._tree.playing, self._tree.ply, self._tree.view
        super()._play(move)
        if line and self._tutoring:
            self._unjudged.append((line, ply._replace(move=len(view.history)), view))

    def _held_up(self) -> bool:
        return bool(self._unjudged) or super()._held_up()

    def _refresh(self) -> None:
        super()._refresh()
        while self._unjudged:
            line, ply, view = self._unjudged[0]
            if self._tutoring and line is self._tree.playing and ply < line.end:
                move = line.events_after(ply)[0].move
                if not (found := self._background.ask(judge_move, view, move, self._tree.against)):
                    if not self._background.failure:
                        return
                elif found.verdict in ("mistake", "loss"):
                    back = [("Take it back", partial(self._take_back, line, ply))]
                    self._act_on(Question(verdict_words(found), back, otherwise="Play on"))
                    del self._unjudged[1:]
            del self._unjudged[0]
            super()._refresh()

    def _take_back(self, line: PlayedLine, ply: Ply) -> None:
        line.undo(ply)
        self._tree.catch_up(line)

    # Output

    def _prompt(self) -> Prompt:
        if self._unjudged and not self._entry:  # its reason is not for the next person's eyes
            return Prompt("The tutor is looking at that move…")
        if not self._unknown:
            return super()._prompt()
        labels = {"person": "A person"} | {name: f"The {name} bot" for name in BOTS}
        kinds = list(labels) if len(self._main.people) > 1 else ["person"]
        actions = [
            Action(f"seat-{kind}", labels[kind], partial(self._seat_as, BOTS.get(kind)), str(key))
            for key, kind in enumerate(kinds, 1)
        ]
        name = self.game.players[self._unknown[0]]
        own = "For a bot of your own, run the cell again with it in bots=."
        return Prompt(f"Who plays for {name} in this saved game? {own}", actions)

    def _tool_actions(self) -> list[Action]:
        tutor = switch("tutor", "Tutor", self, "_tutoring")
        actions = [tutor, *super()._tool_actions(), Action("new", "New game", self._new_game)]
        return actions if self._dealt else []

    def _title_html(self) -> str:
        setting_up = self._panel and self._panel.name == "new"
        return "Set up a game" if setting_up else super()._title_html()

    def _make_scene(self) -> Scene:
        if self._retired:
            for row in self._controls.rows:
                row.show([])
            return {"prompt": "This game has moved to a newer table."}
        scene = super()._make_scene()
        if self._bookmark and self._saved and self._saved.saving and not self._unknown:
            self._bookmark.keep(self._main)
        return scene

    def _standing_notices(self) -> Iterator[Notice]:
        yield from super()._standing_notices()
        saved, main = self._saved, self._main
        if saved:
            yield Notice(saved.trouble or "", "trouble")
        if saved and not main.layouts:  # nobody has moved at this table yet
            yield Notice(saved.notice or "", "trouble")
            yield Notice(_stand_in_words(self.game, main.bots) if saved.resumed else "")
        if expert in main.bots.values() and not main.moves_to_undo():
            yield Notice(stand_in(self.game.rules, len(self.game.players)))


def _stand_in_words(game: Game, bots: Mapping[int, Bot]) -> str:
    """Which built-in bots play under names that are not their own."""
    seats = zip(game.players, played_by(game, bots), strict=True)
    return " ".join(
        f"The {kind} bot plays for {name}."
        for name, kind in seats
        if kind in BOTS and bot_called(name) is not BOTS[kind]
    )
