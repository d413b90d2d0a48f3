"""One contract for both object backends, and the repositories that need the second."""

import pytest
from support.world import GIT_VERSION, Repo

from dimag.git import trees
from dimag.git.objects import BULK, MissingObjectError, RefLockedError
from dimag.git.repository import Repository

REF = "refs/dimag/memories"
needs_reftable = pytest.mark.skipif(GIT_VERSION < (2, 45), reason="reftable needs git 2.45")
FORMATS = [
    pytest.param("--object-format=sha256", id="sha256"),
    pytest.param("--ref-format=reftable", id="reftable", marks=needs_reftable),
]


@pytest.fixture(params=["pygit2", "plumbing", *FORMATS])
def opened(request, tmp_path):
    named = not request.param.startswith("--")
    repo = Repo.create(tmp_path / "repo", "" if named else request.param)
    if request.param == "plumbing":
        repo.sh("git config dimag.backend plumbing")
    repository = Repository(repo.path)
    assert repository.objects.name == (request.param if named else "plumbing")
    yield repo, repository.objects
    repository.close()


@pytest.mark.parametrize("number", [0, 1, 3, BULK])
def test_objects_round_trip_unfiltered(opened, number):
    repo, objects = opened
    repo.sh("git config core.autocrlf true")
    contents = [b"\xff\0\r\n" * size for size in range(number)]
    oids = objects.write("blob", contents)
    assert [objects.read(oid) for oid in oids] == contents
    assert [objects.size(oid) for oid in oids] == list(map(len, contents))


def test_a_missing_object_is_an_error_and_reading_goes_on(opened):
    _, objects = opened
    (oid,) = objects.write("blob", [b"here"])
    for ask in (objects.read, objects.size):
        with pytest.raises(MissingObjectError):
            ask("1" * len(oid))
    assert objects.read(oid) == b"here"


def test_trees_are_gits_own(opened):
    repo, objects = opened
    names = ["a/b/c", "a.b", "a0", "a-", "é é/x", "gone/x"]
    repo.write(dict.fromkeys(names[:-1], "text"))
    entry = trees.Entry(trees.FILE, objects.write("blob", [b"text"])[0])
    tree = trees.edit_tree(objects, None, dict.fromkeys(names, entry))
    smaller = trees.edit_tree(objects, tree, {"gone/x": None})
    assert smaller == repo.sh("git add -A; git write-tree")
    assert list(trees.differences(objects, tree, smaller, bool)) == [("gone/x", entry, None)]


def test_a_ref_moves_only_from_where_it_is(opened):
    repo, objects = opened
    one, two = repo.commit(), repo.commit()
    assert objects.ref(REF) is None
    assert not objects.swap_ref(REF, one, two)
    assert objects.swap_ref(REF, None, one)
    assert not objects.swap_ref(REF, None, two)
    repo.sh("git pack-refs --all")
    assert objects.swap_ref(REF, one, two)
    assert objects.ref(REF) == repo.sh(f"git rev-parse {REF}") == two


def test_a_locked_ref_says_so(opened):
    repo, objects = opened
    commit = repo.commit()
    lock = "reftable/tables.list.lock" if (repo / ".git/reftable").exists() else f"{REF}.lock"
    repo.write({f".git/{lock}": ""})
    with pytest.raises(RefLockedError):
        objects.swap_ref(REF, None, commit)


@pytest.mark.parametrize("options", FORMATS)
def test_the_whole_loop_where_pygit2_cannot_go(tmp_path, options):
    ann = Repo.create(tmp_path / "ann", options)
    ann.commit({"src/a.py": "one\n"})
    ann.sh("git clone -q --bare . ../hub.git; git remote add origin ../hub.git; dim init")
    bob = Repo.clone(tmp_path / "hub.git", tmp_path / "bob", options if "ref-" in options else "")
    bob.dim("init")
    evidence = ["COMMIT_REF:HEAD:src", "CONTAINS:src :: one", "STATIC_CHECK:grep -q one src/a.py"]
    memory = ann.remember("From Ann", *evidence)
    bob.remember("From Bob")
    ann.standing()
    culprit = ann.commit({"src/a.py": "two\n"})
    assert [f["commit"]["id"] for f in ann.json("why", memory)["failures"]] == [culprit] * 3
    ann.sh("git push -q origin main")
    assert "→ STALE" in bob.sh("git pull -q; git push -q")
    assert bob.claims() == ["From Ann", "From Bob"]
    assert "Ada saw FAIL" in bob.dim("show", memory).out
    bob.dim("doctor")
    bob.sh("git fsck --strict")


@pytest.mark.parametrize("spec", ["blob:none", "tree:0"])
def test_a_partial_clone(team, tmp_path, spec):
    ann = team[0]
    ann.sh("git -C ../hub.git config uploadpack.allowFilter true")
    ann.remember("Before", "COMMIT_REF:HEAD:src", "COMMIT_REF:HEAD")
    ann.sh("git switch -qc private")
    ann.commit({"NEWS": "x"})
    ann.remember("Unpushed commit", "COMMIT_REF:HEAD", options=["--everywhere"])
    ann.dim("sync")
    partial = Repo.clone(tmp_path / "hub.git", tmp_path / "partial", f"--filter={spec}")
    partial.dim("init")
    ann.remember("After")
    ann.dim("sync")
    partial.sh("git fetch -q; mv ../hub.git ../away.git")
    assert "not merged yet" in partial.dim("list").err
    partial.remember("Offline")
    partial.sh("mv ../away.git ../hub.git")
    partial.dim("verify", code=2)
    partial.dim("sync")
    partial.sh("mv ../hub.git ../away.git; rm .git/dimag/index.sqlite")
    assert partial.statuses() == {
        "Before": "VERIFIED",
        "Unpushed commit": "STALE",
        "After": "UNVERIFIED",
        "Offline": "UNVERIFIED",
    }
    assert partial.sh("git config remote.origin.partialclonefilter") == spec


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_file_left_out_of_a_sparse_checkout_is_not_deleted(repo, index):
    repo.commit({"docs/guide.md": "x"})
    kinds = ["PATH_EXISTS:src/money.py", "CONTAINS:src :: cents", "ABSENT:src :: float"]
    kinds += ["COMMIT_REF:HEAD:src", "CODE_REF:src/money.py::total"]
    commands = ["test -f src/money.py", "! grep -rq float . --exclude-dir=.git"]
    repo.remember("Claim", *kinds, *(f"STATIC_CHECK:{command}" for command in commands))
    repo.standing()
    repo.sh(f"git sparse-checkout set --cone {index} docs")
    assert [piece["result"] for piece in repo.verify()["evidence"]] == ["PASS"] * 5 + [
        "UNKNOWN"
    ] * 2


def test_submodules(repo, tmp_path):
    library = Repo.create(tmp_path / "library")
    library.commit({"lib.py": "float\n"})
    repo.sh("git -c protocol.file.allow=always submodule -q add ../library vendor")
    repo.commit()
    assert "submodule" in repo.dim("remember", "C", "-e", "PATH_EXISTS:vendor/lib.py", code=1).err
    evidence = ["COMMIT_REF:HEAD:vendor", "ABSENT:. :: float", "STATIC_CHECK:! grep -rq zz vendor"]
    repo.remember("Outer", *evidence)
    assert repo.standing()[0] == "VERIFIED"
    inner = Repo(repo / "vendor")
    inner.remember("Inner", "PATH_EXISTS:lib.py")
    inner.dim("init", "--no-sync")
    assert "→ VERIFIED" in inner.sh("git switch -qc topic")
    inner.commit()
    assert [piece["result"] for piece in repo.verify()["evidence"]] == ["FAIL", "PASS", "PASS"]
    assert (repo.claims(), inner.claims()) == (["Outer"], ["Inner"])


def test_spaces_and_accents_everywhere(tmp_path):
    repo, name = Repo.create(tmp_path / "my répo's $HOME"), 'dossier é/naïve "file".py'
    repo.commit({name: "def f():\n    pass\n"})
    repo.write({"latin\udce9": "x"})
    repo.commit()
    repo.dim("init")
    kinds = [f"PATH_EXISTS:{name}", f"CONTAINS:{name} :: pass", f"COMMIT_REF:HEAD:{name}"]
    memory = repo.remember(
        "Claim", *kinds, f"SYMBOL:{name}::f", "ABSENT:. :: zz", options=["-p", name]
    )
    assert "→ VERIFIED" in repo.sh("git switch -qc topic")
    repo.write({name: "zz\n"})
    repo.sh("for f in latin*; do echo zz > $f; done")
    repo.dim("check", "--unstaged", code=2)
    culprit = repo.commit()
    assert [f["commit"]["id"] for f in repo.json("why", memory)["failures"]] == [culprit] * 4
