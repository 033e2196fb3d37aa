"""The one call of `mesa.batch_run`, which Mesa 4 removes."""

import sys
from typing import Any

import mesa


def run_job(model: type, seed: int, **parameters: Any) -> dict[str, Any]:
    """Run one model to its end in this process, and return its last collected row."""
    single = {name: [value] for name, value in parameters.items()}  # else iterables are swept
    rows = mesa.batch_run(model, single, rng=[seed], max_steps=sys.maxsize, display_progress=False)
    return {name: value for name, value in rows[-1].items() if name not in parameters}
