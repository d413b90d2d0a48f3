import pytest
from support.released import RELEASES, Installation, export
from support.world import Repo


@pytest.fixture(scope="session", params=RELEASES, ids=lambda commit: commit[:8])
def release(request, tmp_path_factory):
    """The folder that holds a release's source."""
    return export(request.param, tmp_path_factory.mktemp("release"))


@pytest.fixture
def installation(release, tmp_path):
    """The release, installed afresh for each test, which may upgrade it."""
    return Installation(tmp_path / "venv", release)


@pytest.fixture
def old(installation, repo):
    """The shop, under the release."""
    return installation.at(repo)


@pytest.fixture
def new(repo):
    """The same clone, under the current code."""
    return repo


@pytest.fixture(params=["old-first", "new-first"])
def turns(request, old, new):
    """One clone under both versions, in each order."""
    return (old, new) if request.param == "old-first" else (new, old)


@pytest.fixture(params=["old-first", "new-first"])
def mixed_team(request, installation, repo, tmp_path):
    """Two initialised clones of one bare remote, one of them on the release, in each order."""
    repo.sh(f"git clone -q --bare . {tmp_path}/hub.git")
    clones = [Repo.clone(tmp_path / "hub.git", tmp_path / name) for name in ("ann", "bob")]
    behind = 0 if request.param == "old-first" else 1
    clones[behind] = installation.at(clones[behind])
    for clone in clones:
        clone.dim("init")
    return clones
