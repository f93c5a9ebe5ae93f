import pytest

from tests.importers.sources import write


@pytest.fixture
def outside(tmp_path):
    """Writes files to a folder beside the repository, and returns the folder."""
    return lambda files, name="source": write(tmp_path / name, files)
