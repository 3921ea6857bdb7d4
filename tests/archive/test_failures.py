"""Real processes that die, collide and run out of room."""

import multiprocessing
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import pytest

from bioner.archive import Archive, ArchiveError
from bioner.archive.workers import BATCH, Workers
from bioner.errors import BionerError

RUN = """
from functools import partial
from pathlib import Path
from bioner.archive.job import Job
from bioner.archive.run import update_archive
from toy_extractor import ToyExtractor

def run():
    job = Job(partial(ToyExtractor, notes=Path({notes!r})), workers={workers})
    update_archive([{lives!r}], Path({out!r}), job, settings={{}})
"""
GUARDED = "if __name__ == '__main__': run()"


def script(site, ending=GUARDED, workers=1):
    paths = {name: str(getattr(site, name)) for name in ("notes", "lives", "out")}
    (site.root / "run.py").write_text(RUN.format(workers=workers, **paths) + ending, "utf-8")
    return [sys.executable, str(site.root / "run.py")]


def wait_for(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    pytest.fail("It never happened.")


@contextmanager
def held_run(site, workers=1):
    """A run in another process, stopped in the middle of its work."""
    site.fill(marks={3: "SLOW", 30: "WAIT"})
    (site.notes / "hold").touch()
    process = subprocess.Popen(script(site, workers=workers), stderr=subprocess.DEVNULL)
    try:
        wait_for(lambda: (site.notes / "waiting").exists() or process.poll() is not None)
        assert process.poll() is None
        yield process
    finally:
        process.kill()
        process.wait()
        (site.notes / "hold").unlink(missing_ok=True)


def pids(site):
    return {int(path.stem) for path in site.notes.glob("*.pid")}


def test_a_killed_run_resumes(site):
    with held_run(site):
        pass
    with pytest.raises(ArchiveError, match="did not finish"):
        Archive(site.out)
    run = site.run(notes=site.notes)
    assert run.reused > 0 < run.extracted
    assert site.tables() == site.clean_tables()


def test_workers_end_with_a_killed_run(site):
    with held_run(site, workers=2) as process:
        workers = [psutil.Process(pid) for pid in pids(site)]
        process.kill()
        wait_for(lambda: all(not worker.is_running() or worker.status() == "zombie" for worker in workers))


def test_a_second_run_is_turned_away(site):
    with held_run(site) as process:
        with pytest.raises(ArchiveError, match="in use by another run"):
            site.run()
        (site.notes / "hold").unlink()
        assert process.wait() == 0
    assert site.tables() == site.clean_tables()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_corrupts_nothing(site):
    site.run(notes=site.notes)
    site.fill()
    limit = (site.out / "archive.sqlite").stat().st_size + 50_000
    ending = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({limit}, {limit})); run()"
    assert "the disk is full" in subprocess.run(script(site, ending), capture_output=True, text=True).stderr
    assert site.run(notes=site.notes).reused >= 2
    assert site.tables() == site.clean_tables()


def test_a_small_job_starts_no_worker_and_a_large_one_does(site, monkeypatch):
    monkeypatch.setattr("bioner.archive.workers._cores", lambda: 2)
    site.fill(40)
    site.run(notes=site.notes)
    assert pids(site) == {psutil.Process().pid}
    site.fill(200)
    site.run(notes=site.notes)
    assert len(pids(site)) > 1
    assert site.tables() == site.clean_tables()


def test_a_dying_worker_loses_nothing(site):
    site.fill(marks={11: "DIE-ONCE"})
    assert site.run(workers=2, notes=site.notes).errors == 0
    assert (site.notes / "died").exists()
    assert site.tables() == site.clean_tables(notes=site.notes)


def test_a_text_that_kills_every_worker_is_the_only_loss(site):
    site.fill(marks={11: "DIE"})
    assert site.run(workers=2).extracted == 41
    [(error,)] = site.table("errors", "error")
    assert error.startswith("many.jsonl#12: Each worker that read it died")


def test_a_script_without_a_main_guard_is_told_so(site):
    site.fill()
    result = subprocess.run(script(site, "run()", workers=2), capture_output=True, text=True)
    assert "__main__" in result.stderr.splitlines()[-1]


def test_a_dask_cluster_gives_the_same_tables(site):
    distributed = pytest.importorskip("distributed")
    site.fill(marks={11: "DIE-ONCE"})
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    http = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}  # the scheduler serves its health regardless
    with distributed.LocalCluster(n_workers=0, threads_per_worker=1, scheduler_kwargs=http, **loopback) as cluster:
        with pytest.raises(BionerError, match="has no workers"):
            site.run(scheduler=cluster.scheduler_address, notes=site.notes)
        cluster.scale(2)
        cluster.wait_for_workers(2)
        assert site.run(scheduler=cluster.scheduler_address, notes=site.notes).errors == 0
    assert (site.notes / "died").exists()
    assert psutil.Process().pid not in pids(site)
    assert site.tables() == site.clean_tables(notes=site.notes)


def test_the_workers_of_one_stage_serve_the_next_and_end_on_close():
    workers, before = Workers(2), set(multiprocessing.active_children())
    started = []
    for _ in range(2):
        assert list(workers.map(abs, [-1, -2, -3], weigh=lambda _: BATCH)) == [(-1, 1), (-2, 2), (-3, 3)]
        started.append(set(multiprocessing.active_children()) - before)
    workers.close()
    assert started[0]
    assert started[0] <= started[1]
    assert not any(process.is_alive() for process in started[1])
