"""How likely hands are: counted exactly where that can be done, or else simulated.

Every result has a DataFrame as `.frame`, and a `.plot()`. Intervals are 95%.
"""

import lazy_loader

# __init__.pyi lists the names. They need pandas, which dealing and scoring hands do not.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
