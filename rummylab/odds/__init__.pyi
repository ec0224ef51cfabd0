from .contracts import contract_chances as contract_chances
from .jokers import joker_worth as joker_worth
from .pure_runs import pure_run_chance as pure_run_chance
from .scores import exact_deadwood as exact_deadwood
from .scores import score_distribution as score_distribution
