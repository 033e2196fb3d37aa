"""Spreading jobs over processes or a Dask cluster, through `concurrent.futures`."""

import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any

import psutil

from animarium.core.errors import InputError

MAX_WORKERS = 1024

_send: Callable[[Any], None] | None = None


def cores() -> int:
    """How many cores this process may use."""
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def report(news: Any) -> None:
    """From within a job, tell `on_news` in the process that gave it out."""
    if _send is not None:
        _send(news)


def spread[J, R](
    work: Callable[[J], R],
    jobs: Iterable[J],
    workers: int,
    scheduler: str | None = None,
    on_news: Callable[[Any], None] | None = None,
) -> Iterator[R]:
    """The results of `work(job)`, as they come. Only a few jobs are out at once."""
    global _send
    if workers == 1 and scheduler is None:
        _send = on_news
        try:
            yield from map(work, jobs)
        finally:
            _send = None
        return
    waiting = iter(jobs)
    running: set[Future[R]] = set()
    with _cluster(scheduler) if scheduler else _processes(workers, on_news) as (executor, slots):
        while True:
            room = max(0, 2 * slots() - len(running))
            running |= {executor.submit(work, job) for job in itertools.islice(waiting, room)}
            if not running:
                return
            done, running = wait(running, timeout=1, return_when=FIRST_COMPLETED)
            for future in sorted(done, key=lambda f: f.exception() is not None):  # failures last
                yield future.result()


type _Pool = Iterator[tuple[Executor, Callable[[], int]]]


@contextmanager
def _processes(workers: int, on_news: Callable[[Any], None] | None) -> _Pool:
    context = multiprocessing.get_context("spawn")
    news = context.SimpleQueue() if on_news else None
    if news is not None:
        threading.Thread(target=_listen, args=(news, on_news), daemon=True).start()
    others = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(workers, context, _start_worker, (news,))
    try:
        yield executor, lambda: workers
    except BrokenProcessPool:
        raise InputError(
            "a worker process was killed, perhaps for lack of memory. Finished work is saved"
        ) from None
    finally:
        # Jobs save as they go, so there is nothing to wait for.
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        executor.shutdown(cancel_futures=True)


def _listen(news: Any, on_news: Callable[[Any], None]) -> None:
    while True:
        on_news(news.get())


def _start_worker(news: Any) -> None:
    global _send
    _send = news and news.put
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    """An orphan would go on writing in a folder that `resume` may have taken over."""
    parent = multiprocessing.parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)


@contextmanager
def _cluster(address: str) -> _Pool:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError(
            "--scheduler needs Dask: install Animarium with its extra `dask`"
        ) from None
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            yield client.get_executor(pure=False), lambda: max(1, sum(client.nthreads().values()))
        except KilledWorker:
            raise InputError(
                "a run killed several workers in turn. Finished work is saved"
            ) from None
