import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from animarium import InputError
from animarium.core.jit import fast
from animarium.core.stream import MAX_SEED, Purpose, as_seed, key, new_stream


@given(st.integers(0, MAX_SEED), st.integers(0, 2**40))
def test_python_and_compiled_streams_agree(family, number):
    plain, quick = new_stream(family, number), fast(new_stream())
    quick.restart(family, number)
    for draw in ("bits", "uniform", "normal"):
        assert getattr(plain, draw)() == getattr(quick, draw)()
    assert plain.below(1000) == quick.below(1000)


def test_neighbouring_streams_look_independent():
    family = key(0, Purpose.TRIALS)
    firsts = np.array([new_stream(family, number).uniform() for number in range(3000)])
    assert stats.kstest(firsts, "uniform").pvalue > 0.001
    assert abs(np.corrcoef(firsts[1:], firsts[:-1])[0, 1]) < 0.06
    rng = new_stream(family)
    assert stats.kstest([rng.normal() for _ in range(3000)], "norm").pvalue > 0.001


def test_keys_differ_by_seed_purpose_and_generation():
    keys = [key(s, p, g) for s in range(5) for p in Purpose for g in range(5)]
    assert len(set(keys)) == len(keys)


def test_seeds():
    assert as_seed(" 12 ") == as_seed(np.int64(12)) == 12
    for bad in (-1, 1.5, "many", 2**64):
        with pytest.raises(InputError, match="a seed is a whole number"):
            as_seed(bad)
