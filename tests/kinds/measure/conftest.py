import pytest

from tests.kinds.measure.ledgers import FIG, TEXT


@pytest.fixture
def fig(repo):
    """A repository with a committed Fig ledger. Its window ends three days from now."""
    repo.write(FIG, TEXT)
    repo.commit()
    return repo
