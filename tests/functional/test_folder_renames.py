"""When a folder that is gone counts as renamed."""

import pytest

NAMES = ("mail", "chat", "fax", "post")


@pytest.fixture
def plugins(repo):
    repo.commit({f"plugins/{name}.py": f"def send_{name}(): ...\n" * 5 for name in NAMES})
    return repo


def new_place(repo):
    (piece,) = repo.verify()["evidence"]
    assert piece["result"] == "FAIL"
    return piece["findings"][0]["replacement"]


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ("git mv plugins addons", "addons"),
        ("git mv plugins src/plugins", "src/plugins"),
        ("git mv plugins a; git commit -qm Move; git mv a b", "b"),
        ("git mv plugins/fax.py src; git mv plugins addons", "addons"),
        ("git mv plugins/fax.py src; git rm -qr plugins", None),
        ("git mv plugins a; git commit -qm Move; git rm -qr a", None),
    ],
    ids=["whole", "deeper", "twice", "most of it", "one file of it", "then deleted"],
)
def test_a_folder_went_where_most_of_its_files_did(plugins, change, place):
    plugins.remember("Claim", "PATH_EXISTS:plugins")
    plugins.sh(change)
    assert new_place(plugins) == place
    plugins.commit()
    assert new_place(plugins) == place


def test_a_glob_follows_its_folder(plugins):
    plugins.remember("Claim", "PATH_EXISTS:plugins/*.py")
    plugins.sh("git mv plugins addons; git commit -qm Move")
    assert plugins.outcome() == ("FAIL", "plugins/*.py was renamed to addons/*.py")


@pytest.mark.parametrize(
    ("content", "place"),
    [("class Mailer:\n    pass\n", "addons/mail.py"), (None, None)],
    ids=["rewritten", "deleted"],
)
def test_a_file_that_git_loses_track_of_is_sought_in_its_folders_new_place(plugins, content, place):
    plugins.remember("Claim", "PATH_EXISTS:plugins/mail.py")
    plugins.sh("git mv plugins addons")
    plugins.commit({"addons/mail.py": content})
    assert new_place(plugins) == place


def test_a_namesake_that_was_there_before_is_not_the_file(plugins):
    plugins.commit({"src/mail.py": "class Mailer:\n    pass\n"})
    plugins.remember("Claim", "PATH_EXISTS:plugins/mail.py")
    plugins.sh("git rm -q plugins/mail.py; git mv plugins/* src; git commit -qm Move")
    assert new_place(plugins) is None
