import pytest

from mindscape.bootstrap import make_lane
from mindscape.settings import Settings
from tests.support.memory import Memory
from tests.support.vaults import Vault


@pytest.fixture(scope="module")
def lane(installation):
    return make_lane(installation.storage, Settings())


@pytest.fixture
def vault(installation, lane, tmp_path):
    return Vault(Memory(installation, lane), tmp_path / "home")
