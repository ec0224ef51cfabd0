"""Playouts on a thread of their own, so that no click waits for them."""

import threading
from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeVar, cast

from rummylab.long_work.progress import without_bars
from rummylab.ui.shell.widget import LOCK

T = TypeVar("T")
#: So many answers are kept, which is several hands' worth.
_KEPT = 2000


class Job(NamedTuple):
    """Equal jobs have one answer, so a position that is come back to costs nothing."""

    work: Callable[..., Any]
    arguments: tuple[Hashable, ...]


class _Stale(BaseException):
    """It is no Exception, so that nothing on its way out takes it for a failure."""


class Background:
    """Does the jobs that are wanted, in order. Every method is for whoever holds the lock.

    The thread never draws: not every front end hears from a thread, so the browser asks for news.
    """

    def __init__(self) -> None:
        #: By job, what it returned or the Exception that it raised.
        self.answers: dict[Job, Any] = {}
        #: Whether an answer has come since `want` was last called.
        self.news = False
        #: The error of a job that this drawing asked for.
        self.failure: Exception | None = None
        self._queue: list[Job] = []
        self._asked: list[tuple[bool, Job]] = []
        self._running = False

    def ask(self, work: Callable[..., T], *arguments: Hashable, later: bool = False) -> T | None:
        """What a drawing needs, or None until it is worked out. `later` work comes last."""
        job = Job(work, arguments)
        if job not in self.answers:
            self._asked.append((later, job))
        elif isinstance(answer := self.answers[job], Exception):
            self.failure = answer
        else:
            return cast(T, answer)
        return None

    def now(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """The answer at once. Unless it was worked out ahead, all other work stops for it."""
        job = Job(work, arguments)
        if job not in self.answers or isinstance(self.answers[job], Exception):
            self.want([])
            self.answers[job] = work(*arguments)
        return cast(T, self.answers[job])

    def drawn(self) -> bool:
        """Drop any work that this drawing did not ask for. Says whether any is left."""
        self.want(job for _, job in sorted(self._asked, key=lambda asked: asked[0]))
        self._asked, self.failure = [], None
        return bool(self._queue)

    def want(self, jobs: Iterable[Job]) -> None:
        """Replace all earlier wishes. A job that is under way stops, unless it is still first."""
        queue = [job for job in dict.fromkeys(jobs) if job not in self.answers]
        if queue[:1] == self._queue[:1]:
            queue[:1] = self._queue[:1]  # the thread knows its job by identity
        self._queue, self.news = queue, False

    def start(self) -> None:
        if self._queue and not self._running:
            self._running = True
            threading.Thread(target=self._work, name="rummylab analysis", daemon=True).start()

    def _work(self) -> None:
        while True:
            with LOCK:
                if not self._queue:
                    self._running = False
                    return
                job = self._queue[0]
            self._do(job)

    def _do(self, job: Job) -> None:
        def still_wanted() -> None:
            with LOCK:  # which also makes the thread stand aside while a click is answered
                if not self._queue or self._queue[0] is not job:
                    raise _Stale

        try:
            with without_bars(still_wanted):
                answer = job.work(*job.arguments)
        except _Stale:
            return
        except Exception as error:
            answer = error
        with LOCK:
            self.answers[job], self.news = answer, True
            self._queue = [other for other in self._queue if other != job]
            if len(self.answers) > _KEPT:
                del self.answers[next(iter(self.answers))]
