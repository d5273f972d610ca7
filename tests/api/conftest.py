import pytest

from tests.api.shop import open_shop


@pytest.fixture
def db():
    with open_shop() as connection:
        yield connection
