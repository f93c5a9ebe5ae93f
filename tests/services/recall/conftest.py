import pytest

from passdown.services.recall.hook_context import Teller
from passdown.store.operations.opening import open_context
from passdown.store.store import Store


@pytest.fixture
def teller(repo):
    def teller(run="one", subagent=""):
        context = open_context(repo.root, clock=lambda: repo.now, hasty=True)
        return Teller(Store(context), run, subagent)

    return teller
