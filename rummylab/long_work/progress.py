"""A progress bar that shows only for long work, and leaves nothing behind."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

#: Seconds of work before a bar appears.
PATIENCE = 1.5
_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_LISTENER: ContextVar[Callable[[], None] | None] = ContextVar("listener", default=None)


@contextmanager
def without_bars(listener: Callable[[], None]) -> Iterator[None]:
    """In this block, each step of progress calls `listener`, which may raise to stop the work."""
    before = _LISTENER.set(listener)
    try:
        yield
    finally:
        _LISTENER.reset(before)


@contextmanager
def progress(
    total: int | None, label: str, *, unit: str = "hands"
) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each further amount of the `total` that is done."""
    if listener := _LISTENER.get():
        yield lambda _: listener()
        return
    due, done, bar = time.monotonic() + PATIENCE, 0, None
    with ExitStack() as cleanup:

        def advance(amount: int) -> None:
            nonlocal done, bar
            done += amount
            if bar is not None:
                bar.update(amount)
            elif (total is None or done < total) and time.monotonic() >= due:
                bar = _open_bar(cleanup, total=total, initial=done, desc=label, unit=f" {unit}")

        yield advance


def _open_bar(cleanup: ExitStack, **options: Any) -> Any:
    from tqdm.auto import tqdm

    options |= {"leave": False, "unit_scale": (options["total"] or 0) >= 10_000}
    if not any(kind.__module__ == "tqdm.notebook" for kind in tqdm.__mro__):
        # disable=None draws on a terminal only, never into a file or a pipe.
        return cleanup.enter_context(tqdm(disable=None, **options))

    from IPython import display

    bar: Any = tqdm(display=False, **options)
    # Whether a bar appears depends on the machine, so it has no text for nbval to compare.
    # Blanking it afterwards keeps a dead widget out of the saved notebook.
    view = {_WIDGET_VIEW: bar.container._repr_mimebundle_()[_WIDGET_VIEW]}
    show: Any = display.display
    shown = show(view, raw=True, display_id=True)
    cleanup.callback(bar.container.close)
    cleanup.callback(shown.update, {}, raw=True)
    return cleanup.enter_context(bar)
