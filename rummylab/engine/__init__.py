"""The game itself. To read how it works, start with `Hand.play` in hand.py.

To find a rule, look up its setting in rules/settings.py, and search for that name. Otherwise:

referee.py, effects.py   Drawing, buying and discarding: what is allowed, and what it does.
melding.py               Melds, lay-offs and swaps on the table.
ways_to_win/             The knock and its limit; the show and drops; going out and floating.
events.py                A move that was made, and which cards went where.
hidden/                  What a seat can infer of the other hands, and games that fit it.
standings.py             Between hands: totals, steps, pools and rejoining, and who has won.
"""

from rummylab.engine.events import Event
from rummylab.engine.match import HandRecord, Match, Record
from rummylab.engine.moves import CALL, DRAW, DROP, PASS, REJOIN, Move, read_move
from rummylab.engine.position import Phase, Position
from rummylab.engine.referee import judge
from rummylab.engine.scoring import DEALT_AGAIN, Result
from rummylab.engine.seats import read_players, read_seat, read_seed
from rummylab.engine.standings import Standings, lowest_total_wins
from rummylab.engine.view import View

#: The words in which the layers above speak of a game.
__all__ = [
    "CALL", "DEALT_AGAIN", "DRAW", "DROP", "PASS", "REJOIN", "Event", "HandRecord", "Match", "Move",
    "Phase", "Position", "Record", "Result", "Standings", "View", "judge", "lowest_total_wins",
    "read_move", "read_players", "read_seat", "read_seed",
]  # fmt: skip
