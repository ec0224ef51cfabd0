"""What a season's analysis found: its table, between its title and its summary."""

from rummylab.season.result import ROWS_SHOWN, Finding
from rummylab.ui.drawing.cards import text_html


def finding_html(finding: Finding) -> str:
    table = finding.frame.to_html(
        float_format="{:.2f}".format,
        na_rep="–",
        max_rows=ROWS_SHOWN,
        classes="tex2jax_ignore mathjax_ignore",  # a name may hold a $
        border=0,
    )
    summary = "<br>".join(map(text_html, finding.summary.splitlines()))
    return f"<div><b>{text_html(finding.title)}</b>{table}<p>{summary}</p></div>"
