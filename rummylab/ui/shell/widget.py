"""The base of every widget. An input changes some state, and then the whole is drawn again."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import RLock
from typing import Any, NamedTuple

import anywidget
import ipywidgets

from rummylab.errors import RummyError
from rummylab.ui import stills
from rummylab.ui.shell.controls import Controls, styled
from rummylab.ui.shell.painter import script

#: Some Jupyters run callbacks on a second thread, beside a running cell. Widgets hold and call
#: one another, so they all share this lock: with one each, two of them could wait for ever.
LOCK = RLock()


class Notice(NamedTuple):
    text: str
    tone: str = "plain"  # or "good", "hint", "task", "refusal", "trouble"


class Guard(anywidget.AnyWidget):
    """Keeps JupyterLab's shortcuts out of its shell, and says so when the kernel has gone."""

    _esm = script(Path(__file__).with_name("guard.js"))
    _css = """
        /* The guard says it once, in words. ipywidgets would put a broken link on every part. */
        :is(.rl-shell, .rl-shell *).jupyter-widgets-disconnected::before { display: none }

        /* ipywidgets gives a choice one line, so on a phone a long one would lie over the next. */
        .rl-shell .widget-radio-box { min-width: 0 }
        .rl-shell .widget-radio-box label { position: relative; height: auto; padding: 2px 22px }
        .rl-shell .widget-radio-box input { position: absolute; top: 2px; left: 0 }
    """


class Shell(ABC):
    """A subclass makes its controls through `_controls`, and gives them to `_lay_out`.

    Their callbacks then go through `_answer`. A public method that changes the widget does its
    work `with self._changing()`.
    """

    def __init__(self, *classes: str) -> None:
        self._controls = Controls(self._answer)
        self._notices: list[Notice] = []  # what the last input led to
        self._busy = self._closed = self._displayed = False
        self._answers = 0  # the changes so far, as against drawings that only bring news
        #: Called after each drawing, for a widget that holds this one.
        self.on_drawn: Callable[[], None] = lambda: None
        #: The whole as an ipywidgets box, to lay out beside other widgets.
        self.widget: Any = self._controls.keep(styled(ipywidgets.VBox(), "rl-shell", *classes))
        self._guard = self._controls.keep(Guard(layout={"display": "none"}))

    @abstractmethod
    def _still(self) -> str:
        """A picture in HTML, for a notebook that is not running."""

    @abstractmethod
    def _draw(self) -> None:
        """Bring the controls up to date."""

    @abstractmethod
    def _show_notices(self) -> None:
        """Show `_notices`. This follows every `_draw`, also one that fails."""

    def close(self) -> None:
        """Take the widget off the screen and free its parts. Its results can still be read."""
        with LOCK:
            self._closed = True
            self._controls.close()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        with LOCK:
            self._displayed = True
            still = {"text/plain": repr(self), "text/html": self._still()}
            if self._closed:
                return still
            # Colab draws no anywidget without this metadata, and a plain box does not give it.
            _, metadata = self._guard._repr_mimebundle_(**options)
            bundle = self.widget._repr_mimebundle_(**options) | still
            return (bundle, metadata) if metadata else bundle

    def _lay_out(self, *children: Any) -> None:
        self.widget.children = [self._guard, *children]

    def _say(self, text: str, tone: str = "plain") -> None:
        self._notices.append(Notice(text, tone))

    def _notice_of(self, error: Exception) -> Notice:
        if isinstance(error, RummyError):
            return Notice(str(error), "refusal")
        return Notice(f"{type(error).__name__}: {error}", "trouble")

    def _answer(self, work: Callable[[], object]) -> None:
        """Do what the user asked for. No cell would show an error, so only the widget does."""
        with LOCK:
            # A field that the widget sets for itself calls back too, and is no input.
            if not self._busy and not self._closed:
                with suppress(Exception), self._changing():
                    work()

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Hold the lock, and draw afterwards. An error is shown on the widget, and raised."""
        with LOCK:
            if self._busy:  # part of a larger change, which will draw
                yield
                return
            self._busy, self._notices, self._answers = True, [], self._answers + 1
            try:
                yield
            except Exception as error:
                self._notices.append(self._notice_of(error))
                raise
            finally:
                self._paint()

    def _paint(self) -> None:
        with LOCK:
            self._busy = True
            try:
                if not self._closed:
                    self._draw()
            except Exception as error:  # the last good picture stays, with the reason
                self._say(f"{type(error).__name__}: {error}", "trouble")
            finally:
                self._busy = False
            self._show_notices()
            self._leave_still()
            self.on_drawn()

    def _leave_still(self) -> None:
        if self._displayed and not self._closed and stills.wanted():
            with suppress(Exception):  # as in `_paint`, the last good picture stays
                stills.leave(self.widget.model_id, self._still())
