import pytest

from tests.server.served import Served, write_shop


@pytest.fixture(scope="module")
def project():
    with write_shop() as folder:
        yield folder


@pytest.fixture(scope="module")
def served(project):
    with Served(project) as server:
        yield server
