import pandas as pd
import pytest

import rummylab as rl


@pytest.mark.parametrize(
    "table",
    [
        lambda: rl.compare("ten-step", "twelve-step"),
        lambda: rl.compare("ten-step", "twelve-step").loc[["contracts"]].T,
        lambda: rl.compare(differences_only=False),
        lambda: rl.compare().T,
    ],
)
def test_every_cell_is_displayed_whole(table):
    before, table = pd.get_option("display.max_colwidth"), table()
    for shown in (repr(table), table._repr_html_()):
        assert all(text in shown for text in [*table.index, *table.columns, *table.to_numpy().flat])
    assert isinstance(table, pd.DataFrame) and pd.get_option("display.max_colwidth") == before


def test_a_recipe_with_house_rules_is_told_from_the_recipe():
    table = rl.compare("kalooki", rl.variant("kalooki", opening_meld=51))
    assert table.loc["opening_meld"].to_dict() == {"kalooki": "40", "kalooki (house)": "51"}
