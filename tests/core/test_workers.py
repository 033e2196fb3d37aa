import importlib

from animarium.core.workers import spread

DEADLY = "import os\ndef work(job): return os._exit(9) if job == 3 else job * job\n"


def test_a_job_that_kills_its_worker_costs_no_other_job(tmp_path, monkeypatch, capsys):
    (tmp_path / "deadly.py").write_text(DEADLY)
    monkeypatch.syspath_prepend(tmp_path)
    work = importlib.import_module("deadly").work
    assert sorted(spread(work, range(8), 2, lambda job: -job)) == [-3, 0, 1, 4, 16, 25, 36, 49]
    assert "A worker process was killed" in capsys.readouterr().err
