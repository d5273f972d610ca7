import pytest

from tests.shell.project import run, write_project


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A project after one run. Tests only read it."""
    return run(write_project(tmp_path_factory.mktemp("finished")), "publish.snapshot=bi.duckdb", keep_work=True)
