"""Decisions beside the best ones: `verdicts` judges each, and `frame` lists them."""

from rummylab.analysis.review.frame import records_of, review, seats_of

__all__ = ["records_of", "review", "seats_of"]
