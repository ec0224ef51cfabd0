"""From the bytes of a user's file to its text."""

import re

from rummylab.errors import RummyError

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A few names are too little for any detector: given the choice, it makes Irčne of Irène. So it may
# look beyond Western only where that spells no word, as in £ukasz, Micha³, Jiøí or Èâàí.
_NOT_WESTERN = re.compile(
    rb"[\xa3\xaf][a-z]{3}|\x8c[lmnw]|[A-Za-z\xea\xf3][\x9f\xaf\xb3\xb9\xbf]|[a-z]\x9c(?![iu])"
    rb"|[A-Z]\xa3(?![\d ])|\xf8\xed|[bdmnptvV]\xec[a-z]|[\xc0-\xfe]{4}"
)


def text_in(data: bytes, name: str, encoding: str | None = None) -> str:
    """The text of the file called `name`, with no byte order mark. `encoding` is the user's."""
    import chardet

    pages = ("cp1250", "cp1251", "cp1253") if _NOT_WESTERN.search(data) else ("cp1252",)
    found = (
        encoding
        or chardet.detect(
            data,
            max_bytes=len(data) + 1,
            include_encodings=_UNICODE + pages,
            no_match_encoding=None,
        )["encoding"]
    )
    try:
        return data.decode(found or "utf-8").removeprefix("\ufeff")
    except (LookupError, TypeError):
        raise RummyError(f"encoding must be a name such as 'cp1251', not {found!r}.") from None
    except ValueError:
        raise RummyError(
            f"{name} is not text in {encoding or 'any usual encoding'}. Save it again as UTF-8."
        ) from None
