"""Keeping text such as =1+1 from becoming a formula when a spreadsheet opens a CSV file."""

import re

# Text that already starts with apostrophes gets one more, so that the guard can always be undone.
_LIKE_A_FORMULA = re.compile(r"'*(?:\s*(?:[=+\-@]|\{=)|[\t\r])")


def guarded(text: str) -> str:
    return "'" + text if _LIKE_A_FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _LIKE_A_FORMULA.match(text) else text
