"""The lines of play on a board, and the place in them that is on show."""

from collections.abc import Callable, Sequence
from functools import partial

from rummylab.bots import Bot
from rummylab.engine import PASS, Event, HandRecord, Move, Record, View
from rummylab.game import Game, game_at
from rummylab.ui.board.line import Line, Ply, SeenHand
from rummylab.ui.board.played import PlayedLine, bots_beside, played_by


class Tree:
    """The `main` line is the real game. The `tried` ones branch from it, or from one another."""

    main: Line
    line: Line
    ply: Ply

    def __init__(self, on_change: Callable[[Line], None]) -> None:
        """`on_change` is told of any change to the game of a line that is watched."""
        self.tried: list[Line] = []
        self.against: Bot | None = None  # in advice and new lines. None is whoever sits there
        self.watched: dict[Line, Callable[[], None]] = {}  # each with what ends the watching
        self._on_change = on_change

    def plant(self, main: Line) -> None:
        self.main, self.line, self.ply, self.tried = main, main, main.end, []

    def watch(self, lines: Sequence[Line]) -> None:
        for line in self.watched.keys() - lines:
            self.watched.pop(line)()
        for line in lines:
            if line.game and line not in self.watched:
                self.watched[line] = line.game.watch(partial(self._on_change, line))

    # The place on show

    @property
    def record(self) -> Record:
        return self.line.record(self.ply.match)

    @property
    def played(self) -> HandRecord:
        return self.record.hands[self.ply.hand - 1]

    @property
    def seen(self) -> SeenHand:
        return self.line.seen(self.ply)

    @property
    def view(self) -> View:
        return self.line.view(self.ply)

    @property
    def made(self) -> int:
        """How many moves of the hand have been made. The result counts as none."""
        return min(self.ply.move, len(self.played.events))

    @property
    def last(self) -> int:
        return Ply.ending(self.ply.match, self.record, self.ply.hand).move

    @property
    def at_result(self) -> bool:
        return self.ply.move > len(self.played.events)

    @property
    def live(self) -> bool:
        """Whether a move made here would be the next of a live game."""
        return self.line.game is not None and self.ply == self.line.end

    @property
    def playing(self) -> PlayedLine | None:
        """The line on show, if people and bots are at the end of it."""
        return self.line if isinstance(self.line, PlayedLine) and self.live else None

    @property
    def last_hand(self) -> int:
        """The next hand may have been dealt, but nobody may look at it yet."""
        end = self.line.end
        return end.hand if end.match == self.ply.match else len(self.record.hands)

    @property
    def has_moved(self) -> bool:
        """Whether the seat on show has, in this hand."""
        seat = self.seen.seat
        return any(event.seat == seat for event in self.played.events[: self.made])

    @property
    def covered(self) -> bool:
        return self.line.covered and not self.played.result

    @property
    def may_open(self) -> bool:
        """Whether every hand may be turned face up. One that is still in play never is."""
        return bool(self.played.result) and self.record.known_seat is None

    @property
    def in_the_game(self) -> Ply:
        """The place on show, or where the tried line on show left the main one."""
        line, ply = self.line, self.ply
        while line.parent:
            line, ply = line.parent, line.fork
        return ply

    # Stepping

    def branches(self, line: Line) -> list[Line]:
        return [each for each in self.tried if each.parent is line]

    def stops(self) -> list[int]:
        """The moves worth a step. Where cards can be bought, passes would drown the rest."""
        buying, events = any(self.record.rules.claims.buys), enumerate(self.played.events, 1)
        listed = {number for number, event in events if event.move != PASS or not buying}
        forks = (each.fork for each in self.branches(self.line))
        listed |= {fork.move for fork in forks if fork[:2] == self.ply[:2]}
        return sorted({0, self.ply.move, self.last, *listed})

    def go(self, ply: Ply, line: Line | None = None) -> None:
        """A place before the start of a tried line belongs to the line that it left."""
        left, line = self.line, line or self.line
        while line.parent and ply < line.start:
            line, ply = line.parent, ply if line.start == line.fork else line.fork
        self.line, self.ply = line, min(ply, line.end)
        if left is not line and left in self.tried and left.end == left.start and not left.name:
            self.drop(left)  # nothing was tried

    def go_to_move(self, move: int) -> None:
        self.go(self.ply._replace(move=max(0, min(move, self.last))))

    def go_to_hand(self, deal: Ply) -> None:
        """A live game's last hand opens where it stands, and any other at its deal."""
        line = self.line
        self.go(line.end if line.game and deal[:2] == line.end[:2] else deal)

    def go_to_game(self) -> None:
        """Back to the end of the real game, or in a log to where it was left."""
        self.go(self.main.end if self.main.game else self.in_the_game, self.main)

    def open(self, line: Line) -> None:
        """Go to a tried line's first move."""
        self.go(line.start._replace(move=line.start.move + 1), line)

    def step(self, by: int) -> None:
        """One stop forward or back, into the next hand or the last if need be."""
        stops, (match, hand, move) = self.stops(), self.ply
        if 0 <= (index := stops.index(move) + by) < len(stops):
            self.go_to_move(stops[index])
        elif 1 <= hand + by <= self.last_hand:
            self.go(Ply(match, hand + 1) if by > 0 else Ply.ending(match, self.record, hand - 1))

    # Moves and tried lines

    def play(self, move: Move | str) -> None:
        """At the end of a live game this is its next move. Anywhere else it is tried."""
        if self.live:
            try:
                self.line.play(move)
            finally:
                self.catch_up(self.line)
        else:
            line = self.branch()
            line.play(move)
            self._enter(line)

    def undo(self) -> None:
        self.line.undo()
        self.catch_up(self.line)

    def branch(self) -> Line:
        """A game of its own that goes on from the position on show."""
        if line := self.line.copy(self.ply):
            line.may_be_kept = True
        else:
            line = self._line_of(game_at(self.record, self.ply.hand, self.made), self.seen.seat)
            if self.record.known_seat is not None:  # the hidden cards are imagined
                return line
            line.earlier = self.line.earlier[: self.ply.match - 1]
        line.start = self.ply
        return line

    def _line_of(self, game: Game, seat: int) -> PlayedLine:
        line = PlayedLine(game, bots_beside(game, seat, self.against))
        line.start = line.end
        game.note_players(played_by(game, line.bots))
        return line

    def add_game(self, game: Game, seat: int, name: str) -> PlayedLine:
        """Hang another `game` from the position on show, with a bot in every other `seat`."""
        line = self._line_of(game, seat)
        line.name = name
        self.add(line)
        return line

    def add(self, line: Line) -> None:
        """Hang a `line` from the position on show, and go to its end."""
        line.parent, line.fork, line.shared = self.line, self.ply, self.line.hand_until(self.ply)
        self.tried.append(line)
        self.go(line.end, line)

    def _enter(self, tried: Line) -> None:
        """Add a line whose first move has been made, unless another has that move already."""
        moves = _moves(tried.events_after(tried.start))
        forks = [(each, each.start) for each in self.branches(self.line) if each.fork == self.ply]
        for line, ply in [(self.line, self.ply), *forks]:
            if moves and not line.name and _moves(line.events_after(ply)[: len(moves)]) == moves:
                self.go(ply._replace(move=ply.move + len(moves)), line)
                return
        self.add(tried)

    def keep(self) -> None:
        """Make the line on show its parent's own. What it replaces becomes a tried line."""
        line, parent = self.line, self.line.parent
        assert parent is not None
        replaced = parent.copy() if parent.end > line.fork else None
        parent.take_from(line)
        for other in self.tried:
            if other.parent is parent and other.fork > line.fork:
                other.parent = replaced
            elif other.parent is line:
                other.parent = parent
        self.tried.remove(line)
        if replaced:
            replaced.parent, replaced.shared, replaced.may_be_kept = parent, line.shared, True
            replaced.fork = replaced.start = line.fork
            self.tried.append(replaced)
        self.line, self.ply = parent, parent.end

    def drop(self, line: Line) -> None:
        """Forget a tried line, and all that branch from it."""
        for branch in self.branches(line):
            self.drop(branch)
        self.tried.remove(line)
        if self.line is line and line.parent:
            self.line, self.ply = line.parent, min(line.fork, line.parent.end)

    def catch_up(self, line: Line) -> None:
        """Go to the end of a `line` that has changed. Branches from moves that have gone go too."""
        for branch in self.branches(line):
            if branch.shared != line.hand_until(branch.fork) and not branch.name:
                self.drop(branch)
        self.go(line.end, line)


def _moves(events: Sequence[Event]) -> list[object]:
    return [(event.move, event.cards) for event in events]
