import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np

from animarium.core.jit import compiled, fast, is_compiled, kernel
from animarium.core.trees import assign, layout, member, record, stack


def counter(step):
    @compiled
    class Counter(NamedTuple):
        shared: np.ndarray
        total: object
        last: np.ndarray

        def add(self):
            self.total.value += step
            self.last[0] = self.shared[0]
            return self.total.value

    return Counter(np.array([7]), record(layout(value=np.int64)), np.zeros(2, np.int64))


@kernel
def add_and_copy(herd):
    member(herd, 1).add()
    assign(member(herd, 2), member(herd, 1))


def test_a_redefined_class_runs_its_own_code():
    assert (fast(counter(1)).add(), fast(counter(5)).add()) == (1, 5)


def test_herds_work_alike_compiled_and_in_python():
    one = counter(3)
    for run in (add_and_copy, add_and_copy.__wrapped__):
        herd = stack(one, 3)
        assert is_compiled(herd)
        run(herd)
        assert herd.total["value"].tolist() == [0, 3, 3]
        assert herd.last[:, 0].tolist() == [0, 7, 7]
        assert herd.shared is one.shared


def test_the_trace_is_the_same_with_the_jit_off(cli, appendix, tmp_path):
    args = ["run", "monkey-scrambled", "--genome", str(appendix), "--trials", "3", "--trace"]
    cli(*args, "--out", "on")
    command = [sys.executable, "-m", "animarium.run", *args, "--out", "off"]
    subprocess.run(command, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True)
    assert (tmp_path / "on/steps.csv").read_text() == (tmp_path / "off/steps.csv").read_text()
