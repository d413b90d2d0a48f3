import pytest
from support.branches import begin


@pytest.fixture
def ann(team):
    return team[0]


@pytest.fixture
def bob(team):
    return team[1]


@pytest.fixture
def memory(ann, bob):
    return begin(ann, bob)
