"""A score pad's sheet: its matches, scored afresh from what was typed."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from rummylab.engine.standings import Rejoin, Standings
from rummylab.errors import RummyError
from rummylab.records.score_pad.entries import Entry, Scored, score_entry
from rummylab.rules import Rules

GAMES = ("game_1", "game_2", "game_3")  # Hollywood's running totals

Entries = tuple[tuple[Entry, ...], ...]  # by match, then by hand


class PadHand(NamedTuple):
    entry: Entry
    before: Standings
    after: Standings
    scored: Scored | None
    problem: str = ""  # why it is not counted, after a correction to an earlier hand


class PadMatch(NamedTuple):
    hands: tuple[PadHand, ...]
    standings: Standings


@lru_cache(maxsize=1024)
def score_match(entries: tuple[Entry, ...], rules: Rules, players: tuple[str, ...]) -> PadMatch:
    """A hand that no longer fits is kept and flagged, so that no correction loses anything."""
    hands, standings = [], Standings.start(len(players))
    for entry in entries:
        before = standings
        try:
            if before.over:
                raise RummyError("The match was already over.")
            scored = score_entry(entry, rules, players, before)
        except RummyError as error:
            hands.append(PadHand(entry, before, before, None, str(error)))
        else:
            standings = scored.before.after(scored.result, rules)
            hands.append(PadHand(entry, scored.before, standings, scored))
    return PadMatch(tuple(hands), standings)


def score_rows(
    matches: Sequence[PadMatch], rules: Rules, players: Sequence[str]
) -> Iterator[dict[str, Any]]:
    """A row for each hand and seat. `points` is None where the seat was not scored."""
    for number, match in enumerate(matches, 1):
        for place, hand in enumerate(match.hands, 1):
            for seat, player in enumerate(players):
                row = {"match": number, "hand": place, "player": player, "points": None}
                if hand.scored and hand.before.playing[seat]:
                    result, count = hand.scored.result, hand.scored.counts[seat]
                    row |= {
                        "points": result.points[seat],
                        "step": hand.before.steps[seat] if rules.contracts else None,
                        "bonus": hand.after.bonus(seat) - hand.before.bonus(seat),
                        "total": hand.after.totals[seat],
                        "ending": result.ending,
                        "won": result.winner == seat,
                        "won_match": seat in match.standings.winners,
                        "shown": None if count.best is None else count.points,
                        "best": count.best,
                        "variant": rules.name,
                        "lowest_wins": rules.lowest_wins,
                    }
                    if seat in (back.seat for back in rejoins_before(hand)):
                        row["rejoined_on"] = hand.before.totals[seat]
                    if rules.scores_three_games:
                        totals = (game.totals[seat] for game in hand.after.three_games)
                        row |= zip(GAMES, totals, strict=True)
                yield row


def rejoins_before(hand: PadHand) -> list[Rejoin]:
    """Those who came back into the pool just before this hand was dealt."""
    return [back for back in hand.before.rejoins if back.hand == hand.before.hands_dealt]
