"""The files that come with rummylab: where the lessons are, and the simulated samples."""

from pathlib import Path
from typing import Any, Literal

from rummylab.errors import RummyError, did_you_mean
from rummylab.records.log import read_log

SAMPLES = {
    "gin-matches": "gin-matches.jsonl",
    "indian-pool": "indian-pool.jsonl",
    "indian-hands": "indian-hands.csv",
    "club-season": "club-season.csv",
    "lesson-hands": "lesson-hands.jsonl",
}
#: Tables of what playouts found, which scripts in benchmarks/ write.
MEASURED = {"decisions": "decisions.csv", "skill": "skill.csv"}


def bundled(folder: Literal["notebooks", "data"]) -> Path:
    """A wheel carries these folders inside the package; a checkout keeps them beside it."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parent / folder


def sample_path(name: str) -> Path:
    """The file of the sample called `name`, to give to a reader or to open in another program."""
    known = SAMPLES | MEASURED
    for sample_name, file in known.items():
        if isinstance(name, str) and name.strip().lower().replace("_", "-") in (sample_name, file):
            return bundled("data") / file
    raise RummyError(
        f"There is no sample called {name!r:.60}.{did_you_mean(name, known)} "
        f"The samples are {', '.join(known)}."
    )


def sample(name: str) -> Any:
    """The simulated data called `name`.

    "gin-matches", "indian-pool" and "lesson-hands" are Logs. "indian-hands" is a DataFrame as from
    `read_hands`, and "club-season" is one as from `read_scores`. "decisions" and "skill" are
    DataFrames of results from playouts, which data/README.md describes.
    """
    path = sample_path(name)
    if path.suffix == ".jsonl":
        return read_log(path)
    if path.name in MEASURED.values():
        import pandas as pd

        return pd.read_csv(path)
    # The readers of sheets bring pandas with them.
    from rummylab.records.spreadsheets.hand_lists import read_hands
    from rummylab.records.spreadsheets.score_sheets import read_scores

    return read_hands(path) if path.name == SAMPLES["indian-hands"] else read_scores(path)
