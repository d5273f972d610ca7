import pytest

from tests.pipeline.panels import SHOP, run, shop


@pytest.fixture(scope="session")
def shop_results():
    """The default method on the small shop."""
    return run(shop(), SHOP)
