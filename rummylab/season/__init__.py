"""Ready analyses of a season, from a Log or from the frame that `read_scores` gives."""

from rummylab.season.pairs import head_to_head, who_is_better
from rummylab.season.players import points_by_step, points_lost, running_scores, standings
from rummylab.season.result import Finding

__all__ = [
    "Finding",
    "head_to_head",
    "points_by_step",
    "points_lost",
    "running_scores",
    "standings",
    "who_is_better",
]
