import math
import sys
from collections import Counter

import pytest
from matplotlib.figure import Figure

import rummylab as rl

SHORT_GIN = rl.variant("gin", target=1)


def test_equal_bots_tie_and_a_weaker_one_ranks_below_both():
    bots = {"one": "simple", "two": "simple", "weak": "random"}
    event = rl.tournament(SHORT_GIN, bots, matches=30, seed=1)
    table = event.standings.set_index("bot")
    assert table["rank"].to_dict() == {"one": 1, "two": 1, "weak": 3}
    assert list(table["matches"]) == [60] * 3
    assert event.head_to_head.loc["one", "two"] == 0.5
    assert ((table["low"] <= table["win_rate"]) & (table["win_rate"] <= table["high"])).all()
    assert (table["low"] < table["high"]).all()
    labels = event.plot(Figure().subplots()).get_yticklabels()
    assert [label.get_text() for label in labels] == ["weak", "two", "one"]


@pytest.mark.parametrize("rules", [SHORT_GIN, rl.variant("indian")])
def test_the_margin_favours_the_winner_whichever_way_points_count(rules):
    event = rl.tournament(rules, ["simple", "random"], matches=2, seed=1)
    totals = event.log.matches.groupby("match").total
    for row in event.results.itertuples():
        gap = totals.max()[row.match] - totals.min()[row.match]
        assert row.margin == (gap if row.won else -gap) != 0


@pytest.mark.parametrize(("players", "seatings"), [(2, 2), (3, 6), (4, 2)])
def test_each_bot_has_each_seat_equally_often_on_the_same_deal(players, seatings):
    rules = rl.variant("basic", deals=1)
    event = rl.tournament(rules, {"a": "simple", "b": "simple"}, matches=1, players=players, seed=1)
    records = event.log.records
    assert len(records) == seatings
    assert len({record.hands[0].position for record in records}) == 1
    seats = Counter(
        (seat, name[0]) for record in records for seat, name in enumerate(record.players)
    )
    assert list(seats.values()) == [seatings // 2] * 2 * players


@pytest.mark.parametrize(
    ("bot", "error"),
    [
        (lambda view: 1 / 0, "ZeroDivisionError"),
        (lambda view: "discard X", "IllegalMove"),
        (lambda view: None, "None is not a move"),
        (lambda view: sys.exit(), "SystemExit"),
    ],
)
def test_a_failing_bot_forfeits_and_the_event_goes_on(bot, error):
    event = rl.tournament(
        SHORT_GIN, {"broken": bot, "a": "simple", "b": "simple"}, matches=2, seed=1
    )
    table = event.standings.set_index("bot")
    assert (table.loc["broken", "forfeits"], table.loc["broken", "won"]) == (4, 0)
    assert table.loc["a", "won"] == 3
    forfeit = event.forfeits.iloc[0]
    assert error in forfeit["error"]
    game = event.position(forfeit["match"])
    assert game.players[game.decider] == "broken"


def test_a_fresh_seed_is_large_and_is_told_afterwards():
    event = rl.tournament(SHORT_GIN, ["simple", "simple"], matches=2)
    assert 2**52 <= event.seed < 2**53
    assert f"seed={event.seed}" in repr(event) and f"seed={event.seed}" in event._repr_html_()
    again = rl.tournament(SHORT_GIN, ["simple", "simple"], matches=2, seed=event.seed)
    assert again.log.records == event.log.records
    assert "seed" not in repr(again)


def test_two_stalling_bots_are_stopped_and_whoever_led_has_won(tmp_path):
    def stalls_after_a_hand(view):
        if not any(view.totals):
            return rl.bots.simple(view)
        if view.decision != "play":
            return "take"
        return f"discard {next(card for card in view.hand if card not in view.drawn)}"

    rules = rl.variant("gin", target=1000)
    event = rl.tournament(rules, dict.fromkeys("ab", stalls_after_a_hand), matches=2, seed=1)
    endings = [hand.result.ending for hand in event.log.records[0].hands]
    assert endings.count("stalled") == 2 and endings[-1] == "stalled"
    results = event.results
    assert results["stalled"].all() and event.forfeits.empty
    assert (results["won"] == (results["margin"] > 0)).all() and results["won"].sum() == 2
    event.log.save(tmp_path / "event.jsonl")
    assert rl.read_log(tmp_path / "event.jsonl") == event.log


def test_a_tournament_needs_two_bots():
    with pytest.raises(rl.RummyError, match="at least two"):
        rl.tournament("gin", ["simple"])


def test_an_experiment_finds_that_a_lower_knock_limit_makes_longer_hands():
    table = rl.experiment(SHORT_GIN, rl.variant(SHORT_GIN, knock_limit=2), matches=40, seed=1)
    turns = table.loc["turns a hand"]
    assert 0 < turns["low"] < turns["change"] < turns["high"]
    assert turns["change"] == pytest.approx(turns["after"] - turns["before"])
    log = rl.simulate(SHORT_GIN, matches=40, seed=1)
    assert turns["before"] == pytest.approx(log.hands["turns"].mean())


def test_an_experiment_on_the_same_deals_sees_only_what_the_rule_changes():
    table = rl.experiment(SHORT_GIN, rl.variant(SHORT_GIN, undercut_bonus=50), matches=60, seed=1)
    assert table.loc["points a hand", "change"] > 0
    undercuts = rl.simulate(SHORT_GIN, matches=60, seed=1).hands.query(
        "won and ending == 'undercut'"
    )
    assert table.loc["points a hand", ["differed", "pairs"]].tolist() == [len(undercuts), 60]
    assert (table.drop("points a hand")[["change", "differed"]] == 0).all(axis=None)


def test_an_experiment_in_which_too_few_pairs_differ_rules_nothing_out():
    table = rl.experiment("gin", rl.variant("gin", big_gin=True), matches=10, seed=1)
    assert list(table) == ["before", "after", "change", "low", "high", "differed", "pairs"]
    assert (table["differed"] < 5).all()
    assert (table[["low", "high"]] == [-math.inf, math.inf]).all(axis=None)


def test_longer_matches_do_not_count_as_differing_in_a_share_that_stays_nothing():
    rules = [rl.variant("basic", deals=deals) for deals in (1, 2)]
    table = rl.experiment(*rules, matches=6, seed=1)
    assert table.loc["hands a match", "differed"] == 6
    assert table.loc["hands a match", "low"] < 1 < table.loc["hands a match", "high"]
    assert table.loc["share of hands dealt again", ["differed", "high"]].tolist() == [0, math.inf]
