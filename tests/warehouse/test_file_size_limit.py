import resource
from contextlib import contextmanager

import pytest

from csrl_duck.commands import run as job
from csrl_duck.commands.job import republish
from csrl_duck.errors import CsrlError
from csrl_duck.progress import Progress
from tests.warehouse.shop import WHOLE, whole_run


@contextmanager
def limited(step, size):
    """Gives a progress that, from `step` on, lets this process write no file beyond `size` bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)

    class Limiting(Progress):
        def step(self, name, total=None):
            if name == step:
                resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))

    try:
        yield Limiting()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize(("step", "size"), [("Publishing", 100_000), ("Storing results", 2_000_000)])
def test_a_limit_that_stops_the_snapshot_says_that_the_run_is_stored(shop, step, size):
    config = shop.config(publish__snapshot="bi.duckdb")
    republish(config)
    shop.sell(31)
    stored = r"(?s)Nothing was published.*File too large.*results are stored in.*`csrl publish`"
    with pytest.raises(CsrlError, match=stored), limited(step, size) as progress:
        job.run(config, workers=1, progress=progress)
    assert (whole_run(shop.rows(WHOLE)), whole_run(shop.rows(WHOLE, "bi.duckdb"))) == (2, 1)
    assert shop.rows("select command, status from csrl.runs where run_id > 2") == [("publish", "failed")]

    republish(config)
    assert whole_run(shop.rows(WHOLE, "bi.duckdb")) == 2
