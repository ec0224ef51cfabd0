"""The end of a hand and the score sheet, as the JSON that the browser paints."""

from collections.abc import Collection, Iterable, Sequence

from rummylab.cards import Card
from rummylab.engine import HandRecord, Move, Record, Standings
from rummylab.engine.melding import lay_all, table_value
from rummylab.engine.scoring import Line
from rummylab.errors import counted
from rummylab.melds.laying import swap, ways_to_lay
from rummylab.melds.meld import Meld
from rummylab.optimiser import Arrangement, arrange
from rummylab.rules import Rules
from rummylab.ui.board.hand_scene import fan_scene, meld_caption
from rummylab.ui.board.held_hand import sorted_cards
from rummylab.ui.board.narration import doer, last_turn_words
from rummylab.ui.board.table_scene import cut_bonuses, deal_by_deal, goal_words
from rummylab.ui.shell import Scene

Row = list[object]  # of the score sheet: a label, and a number for each seat

_HEADLINES = {
    "out": "{winner} went out",
    "rummy": "{winner} went rummy",
    "stock": "The stock ran out",
    "knock": "{winner} knocked and won",
    "gin": "{winner} went gin",
    "big gin": "{winner} went big gin",
    "undercut": "{winner} undercut the knock",
    "tie": "A tie: nobody scores",
    "show": "{winner} made a valid show",
    "last player": "{winner} won as the last player in",
    "void": "The stock ran low: the hand is void",
    "stalled": "The hand stalled, and is dealt again",
    "replayed": "The stock ran out twice: the hand is replayed with one more pack",
}


def result_scene(record: Record, hand: int, you: Collection[int] = ()) -> Scene:
    """A finished hand (from 1) with every card open. The seats in `you` are spoken to."""
    played = record.hands[hand - 1]
    result, after = played.result, record.standings_after(hand)
    assert result is not None
    rules, players = record.rules.with_wild(played.position.open_joker), record.players
    seats = [seat for seat, dealt_in in enumerate(played.before.playing) if dealt_in]
    # The first one out need not score the most, nor win the match that the hand ends.
    badge = "went out" if rules.finish.ending == "out" else "winner"
    bonuses = [line for line in after.bonuses if line not in played.before.bonuses]
    rows = [
        {
            "name": players[seat],
            "won": seat == result.winner,
            "badge": badge if seat == result.winner else "",
            "points": result.points[seat],
            "lines": [[line.label, line.points] for line in result.lines if line.seat == seat],
            "bonuses": [[line.label, line.points] for line in bonuses if line.seat == seat],
            "standing": _standing(played, after, seat, rules),
            **_cards(played, seat, rules, "You" if seat in you else doer(players[seat])),
        }
        for seat in sorted(seats, key=lambda seat: (seat != result.winner, seat not in you))
    ]
    winner = "" if result.winner is None else doer(players[result.winner])
    champions = " and ".join(doer(players[seat]) for seat in after.winners)
    return {
        "heading": f"Hand {hand}",
        "headline": _HEADLINES[result.ending].format(winner=winner),
        "match": f"{champions} won the match" if champions and not deal_by_deal(rules) else "",
        "last_turn": last_turn_words(played.events, players),
        "rows": rows,
    }


def _standing(played: HandRecord, after: Standings, seat: int, rules: Rules) -> str:
    """What the hand did to the seat's place in the match, where its points do not say."""
    if rules.scores_three_games:
        games = enumerate(zip(played.before.three_games, after.three_games, strict=True), 1)
        won = [str(n) for n, (was, now) in games if now.hands_won[seat] > was.hands_won[seat]]
        return f"Counts in {'games' if won[1:] else 'game'} {', '.join(won)}" if won else ""
    for rejoin in after.rejoins:
        if rejoin.seat == seat and rejoin not in played.before.rejoins:
            return f"Out on {rejoin.out_on}, and rejoined on {rejoin.back_on}"
    return "" if after.playing[seat] else f"Out of the pool on {after.totals[seat]}"


def _cards(played: HandRecord, seat: int, rules: Rules, who: str) -> Scene:
    assert played.result is not None
    result = played.result
    held, shown = result.hands[seat], result.shown[seat]
    if shown is None:
        scores_melds = rules.finish.ending == "out" and rules.scoring.score_by == "melds"
        melds = [m for m, owner in zip(result.melds, result.owners, strict=True) if owner == seat]
        groups = [_group(meld, rules, meld_caption(meld, rules), "good") for meld in melds]
        groups = _cards_played(played, seat, rules) if scores_melds else groups
        if held:
            note = counted(-rules.value(held), "point").replace("-", "\N{MINUS SIGN}")
            in_hand = _group(sorted_cards(held, rules), rules, "In hand", "plain")
            groups.append(in_hand | {"note": note if scores_melds else ""})
        if seat in result.unseen:
            groups.append(_group((), rules, "Cards in hand not entered", "plain"))
        return {"groups": groups}
    # A defender may lay off on the knocker's melds, unless those take all the knocker's cards.
    knock = result.shown[result.owners[0]] if result.owners else None
    defends = knock is not None and seat not in result.owners and knock.leftover
    best = arrange(held, rules, table=result.melds if defends else ())
    if best.score >= shown.score:
        return {"groups": arranged_scene(shown)}
    words = f"{who} showed {shown.score}; {best.score} was possible"
    better = {"words": words, "groups": arranged_scene(best)}
    return {"groups": arranged_scene(shown), "better": better}


def _cards_played(played: HandRecord, seat: int, rules: Rules) -> list[Scene]:
    """Where cards score for whoever plays them: the seat's own, on whichever meld they lie."""
    table, owners, groups = played.position.melds, played.position.owners, []

    def add(cards: Collection[Card], caption: str, points: int) -> None:
        groups.append(_group(cards, rules, caption, "good") | {"note": counted(points, "point")})

    def add_melds(melds: Iterable[Meld]) -> None:
        for meld in melds:
            add(meld, meld_caption(meld, rules), table_value([meld], rules))

    add_melds(meld for meld, owner in zip(table, owners, strict=True) if owner == seat)
    for _, player, move, *_ in played.events:
        before = table
        if move.action == "meld":
            table += tuple(ways_to_lay(group, rules)[0] for group in move.groups)
            add_melds(table[len(before) :] if player == seat else ())
        elif move.action in ("lay", "swap"):
            table = _after_playing_on(table, move, rules)
            if player == seat:
                caption = "Swapped for a wild" if move.number else "Laid off"
                add(move.cards, caption, table_value(table, rules) - table_value(before, rules))
    return groups


def _after_playing_on(table: tuple[Meld, ...], move: Move, rules: Rules) -> tuple[Meld, ...]:
    if move.card and move.number:
        meld, _ = swap(move.card, table[move.number - 1], rules)
        return (*table[: move.number - 1], meld, *table[move.number :])
    return lay_all(move.lay_offs, table, rules)[0]


def arranged_scene(shown: Arrangement) -> list[Scene]:
    rules = shown.rules
    groups = [
        _group(m, rules, meld_caption(m, rules), "waiting" if shown.counts_against(m) else "good")
        for m in shown.melds
    ]
    if shown.lay_offs:
        groups.append(_group([lay.card for lay in shown.lay_offs], rules, "Laid off", "good"))
    if shown.leftover:
        points = counted(rules.value(shown.leftover), "point")
        note = "" if shown.qualifies else f"Lacks {shown.lacking}"
        groups.append(_group(shown.leftover, rules, points, "plain") | {"note": note})
    return groups


def _group(cards: Collection[Card], rules: Rules, caption: str, tone: str) -> Scene:
    return {"cards": fan_scene(cards, rules), "caption": caption, "tone": tone}


def sheet_scene(record: Record) -> Scene:
    """Every finished hand's points and the totals. Hollywood's "games" have a sheet each."""
    rules, players, now = record.rules, record.players, record.standings
    scene: Scene = {"goal": goal_words(rules)}
    if rules.scores_three_games:
        rows: list[Row] = [[f"Game {n}", *game.totals] for n, game in enumerate(now.three_games, 1)]
        games = [_hollywood_game(record, index) for index in range(len(rows))]
        head, foot = ["", *players], ["Total", *now.totals]
        return scene | {"games": games, "head": head, "rows": rows, "foot": foot}
    rows, totals = _earlier(record.standings_after(0)), list(now.totals)
    for number, hand, after in record.numbered():
        if hand.result:
            points = zip(hand.result.points, hand.before.playing, strict=True)
            rows.append([number, *(each if dealt_in else "out" for each, dealt_in in points)])
            back = [each for each in after.rejoins if each not in hand.before.rejoins]
            rows += _row("Rejoin", [Line(r.seat, "", r.back_on - r.out_on) for r in back], players)
        else:
            cuts = cut_bonuses(rules, hand.standing_cut, hand.events)
            rows += _row("Cut", cuts, players)
            for cut in cuts:
                totals[cut.seat] += cut.points
    return scene | {
        "head": ["Hand", *players],
        "rows": rows + _row("Bonus", now.bonuses, players),
        "foot": ["Chips" if rules.match.format == "deals" else "Total", *totals],
        "steps": ["Step", *now.steps] if rules.match.format == "own-steps" else None,
    }


def account_scene(deals: Sequence[Record]) -> Scene:
    """A running account of matches of one deal. After a show, the winner collects from the rest."""
    rules, players = deals[-1].rules, deals[-1].players
    collects, rows = rules.finish.ending == "show", []
    for deal in deals:
        if deal.standings.over and (result := deal.hands[-1].result):
            points = result.points
            paid = [sum(points) * (seat == result.winner) - own for seat, own in enumerate(points)]
            rows.append(paid if collects else list(points))
    return {
        "goal": "The winner of each deal collects the others' points" if collects else "",
        "head": ["Deal", *players],
        "rows": [[number, *row] for number, row in enumerate(rows, 1)],
        "foot": ["Account", *(sum(row[seat] for row in rows) for seat in range(len(players)))],
    }


def _hollywood_game(record: Record, index: int) -> Scene:
    now = record.standings.three_games[index]
    rows = _earlier(record.standings_after(0).three_games[index])
    for number, hand, after in record.numbered():
        won = hand.before.three_games[index].hands_won
        if hand.result and after.three_games[index].hands_won != won:
            rows.append([number, *hand.result.points])
    return {
        "head": [f"Game {index + 1}", *record.players],
        "rows": rows + _row("Bonus", now.bonuses, record.players),
        "foot": ["Final" if now.over else "So far", *now.totals],
    }


def _earlier(start: Standings) -> list[Row]:
    """A position may start in the middle of a match."""
    return [["Earlier", *start.totals]] if any(start.totals) else []


def _row(label: str, lines: Collection[Line], players: Collection[str]) -> list[Row]:
    """A row that adds up the lines by seat, or none if there are no lines."""
    seats = range(len(players))
    points = [sum(line.points for line in lines if line.seat == seat) for seat in seats]
    return [[label, *points]] if lines else []
