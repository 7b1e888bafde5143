import pytest

from mindscape.bootstrap import make_lane
from mindscape.settings import Settings
from tests.support.hearing import Ear
from tests.support.memory import Memory


@pytest.fixture(scope="module")
def lane(installation):
    return make_lane(installation.storage, Settings())


@pytest.fixture
def memory(installation, lane):
    return Memory(installation, lane)


@pytest.fixture
def ear(memory):
    return Ear(memory)
