import os

import pytest
from support.world import GIT_VERSION, Repo

# Outside the closed grammar, so it runs at every verification.
COUNTER = "STATIC_CHECK:echo >> ~/verified"
HAS_CONFIG_HOOKS = GIT_VERSION >= (2, 54)


@pytest.fixture
def count(repo, home):
    """How often dim's check, or someone's hook, has run since last asked."""
    repo.remember("Claim", COUNTER)
    repo.sh("git branch other")

    def take(name="verified"):
        file = home / name
        lines = len(file.read_text().splitlines()) if file.exists() else 0
        file.unlink(missing_ok=True)
        return lines

    return take


def hook_files(repo):
    return {
        path.name: os.readlink(path)
        if path.is_symlink()
        else (path.read_bytes(), path.stat().st_mode)
        for path in (repo / ".git/hooks").iterdir()
    }


def test_a_merge_that_breaks_a_claim_says_so(repo):
    repo.sh("git switch -qc floats")
    repo.commit({"src/money.py": "float\n"})
    repo.sh("git switch -q main")
    repo.dim("init")
    repo.remember("Cents", "STATIC_CHECK:! grep -q float src/money.py")
    repo.dim("verify")
    assert "~ [VERIFIED → STALE]" in repo.sh("git merge floats")
    assert repo.sh("git switch -q floats") == ""
    assert repo.sh("git status --porcelain") == ""


def test_which_actions_verify(repo, count):
    repo.sh("git branch behind; git switch -qc topic")
    for number in range(20):
        repo.commit({"topic": str(number)})
    repo.sh("git switch -q main")
    repo.commit({"NEWS": "x"})
    repo.dim("init")
    for action, times in [
        ("git switch -q topic", 1),
        ("git checkout -q -- README.md", 0),
        ("git rebase -q main", 1),
        ("GIT_SEQUENCE_EDITOR=\"sed -i.old '2,5s/pick/fixup/'\" git rebase -qi main", 1),
        ("git commit -q --amend -m Amended", 1),
        ("git rebase -q main behind", 1),
        ("git bisect start topic main; git bisect good", 0),
        ("git bisect reset", 1),
        ("git switch -q --detach topic", 1),
        ("git bisect start topic main; git bisect reset", 1),
        ("git worktree add -q ../linked other", 1),
    ]:
        repo.sh(action)
        assert count() == times, action


THEIRS = {
    "exit": "#!/bin/sh\necho >> ~/theirs\nexit 0",
    "exec": "#!/usr/bin/env bash\nset -eu\nexec sh -c 'echo >> ~/theirs'\n",
    "own name": '#!/bin/sh\n[ "${0##*/}" = post-checkout ] && [ "$3" = 1 ] && echo >> ~/theirs\n',
    "python": "#!/usr/bin/env python\nimport os\nos.system('echo >> ~/theirs')\n",
    "no shebang": "echo >> ~/theirs\n",
    "failing": "#!/bin/sh\necho >> ~/theirs\nexit 1\n",
    "failing python": "#!/usr/bin/env python\nimport os\nos.system('echo >> ~/theirs')\nexit(1)\n",
    "symlink": '#!/bin/sh\n[ "${0##*/}" = post-checkout ] && echo >> ~/theirs',
    "polyglot": '#!/bin/sh\n"exec" "python" "$0"\n__import__("os").system("echo >> ~/theirs")',
}


@pytest.mark.parametrize("kind", THEIRS)
def test_an_existing_hook_runs_once_decides_the_status_and_is_restored(repo, count, kind):
    if kind == "symlink":
        repo.commit({"tools/hook": THEIRS[kind]})
        repo.sh("git branch -f other; ln -s ../../tools/hook .git/hooks/post-checkout")
    else:
        repo.write({".git/hooks/post-checkout": THEIRS[kind]})
        repo.sh("chmod +x .git/hooks/post-checkout")
    before = hook_files(repo), (repo / ".git/config").read_text()
    repo.dim("init")
    repo.dim("init")
    repo.sh("git switch -q other", code=1 if "failing" in kind else 0)
    assert (count(), count("theirs")) == (1, 1)
    assert repo.sh("git status --porcelain") == ""
    repo.dim("uninstall")
    assert (hook_files(repo), (repo / ".git/config").read_text()) == before
    assert repo.claims() == ["Claim"]


def test_a_disabled_hook_stays_disabled(repo, count):
    repo.sh("printf '#!/bin/sh\\necho >> ~/theirs\\n' > .git/hooks/post-checkout")
    repo.dim("init")
    repo.sh("git switch -q other")
    assert (count(), count("theirs")) == (1, 0)


def test_post_rewrite_keeps_its_stdin(repo, count):
    repo.write({".git/hooks/post-rewrite": "#!/bin/sh\ncat > ~/theirs\n"})
    repo.dim("init")
    repo.sh("git commit -q --amend -m Amended")
    assert (count(), count("theirs")) == (1, 1)


@pytest.mark.parametrize("order", ["$theirs; dim init", "dim init; $theirs; dim init"])
def test_the_pre_commit_framework(repo, count, order):
    hook = (
        "{id: x, name: x, language: system, entry: sh -c 'echo >> ~/theirs', always_run: true, "
        "stages: [post-checkout]}"
    )
    repo.commit({".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]\n"})
    repo.sh(f"theirs='pre-commit install -t post-checkout'; {order}; $theirs")
    repo.sh("git switch -qc new")
    assert (count(), count("theirs")) == (1, 1)
    repo.dim("uninstall")
    repo.sh("git switch -q main")
    assert (count(), count("theirs")) == (0, 1)


@pytest.mark.parametrize("folder", [".husky/_", "tools/hooks"])
def test_hooks_kept_elsewhere_work_or_say_how(repo, count, folder):
    repo.commit({f"{folder}/post-checkout": "#!/bin/sh\necho >> ~/theirs\n"})
    repo.sh(f"git config core.hooksPath {folder}")
    said = repo.dim("init").out
    assert repo.sh("git status --porcelain") == ""
    assert ("not installed" in said) is not HAS_CONFIG_HOOKS
    if not HAS_CONFIG_HOOKS:
        (line,) = (line for line in said.splitlines() if "dimag post-checkout" in line)
        repo.sh(f"cat >> {folder}/post-checkout", stdin=line)
    repo.sh("git switch -qc new")
    assert (count(), count("theirs")) == (1, 1)
    assert repo.json("status")["hooks"]["post-checkout"]


def test_hooks_find_dim_off_path_and_import_nothing_from_the_checkout(repo, count):
    trap = "open('imported', 'w')\n"
    repo.write({"click.py": trap, "dimag/__init__.py": trap, "sitecustomize.py": trap})
    repo.dim("init")
    repo.sh('git=$(command -v git); PYTHONPATH=. PATH=/usr/bin:/bin "$git" switch -q other')
    assert count() == 1
    assert not (repo / "imported").exists()


def test_a_broken_dim_does_not_fail_a_checkout(repo, count):
    repo.dim("init")
    repo.sh("git config dimag.cheapTimeout soon")
    assert "dimag.cheapTimeout" in repo.sh("git switch -q other")
    repo.sh("rm -r .git/dimag; git switch -q main")


def test_a_check_that_runs_git_neither_recurses_nor_harms_the_repository(repo, count):
    repo.remember("Git", "STATIC_CHECK:git init -q --bare ~/scratch && git checkout -q HEAD@{0}")
    repo.dim("init")
    repo.sh("git worktree add -q ../linked other")
    Repo(repo.path.parent / "linked").sh("git switch -qc new")
    assert count() == 2
    assert repo.sh("git config core.bare") == "false"


def test_no_hooks(repo):
    before = hook_files(repo)
    repo.dim("init", "--no-hooks")
    assert hook_files(repo) == before
