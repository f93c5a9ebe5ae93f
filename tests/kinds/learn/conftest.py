import pytest

from tests.kinds.learn.kitchen import Kitchen


@pytest.fixture
def kitchen(repo):
    return Kitchen(repo.root).stock()
