"""Other people's machines: their gits, settings, permissions and clocks."""

import os
import shutil
import stat

import pytest

DISPLAY = {
    "i18n.logOutputEncoding": "GBK",
    "color.ui": "always",
    "color.diff": "always",
    "color.grep": "always",
    "core.abbrev": "4",
    "diff.noprefix": "true",
    "diff.mnemonicPrefix": "true",
    "diff.context": "0",
    "diff.external": "false",
    "diff.relative": "true",
    "format.pretty": "oneline",
    "grep.lineNumber": "true",
    "log.abbrevCommit": "true",
    "log.date": "relative",
    "log.decorate": "full",
    "log.follow": "true",
    "log.showRoot": "false",
}


def test_display_settings_change_nothing(repo):
    tried = repo.commit({"src/money.py": "cache = {}\n"}, "缓存总额")
    memory = repo.remember("No floats", "ABSENT:src :: float", f"COMMIT_REF:{tried}")
    repo.dim("verify")
    repo.sh(f"git revert --no-edit {tried}")
    repo.commit({"src/store.py": "float\n"}, "改用浮点")
    repo.dim("verify", code=None)
    plain = repo.dim("why", memory, code=None).out
    assert "改用浮点" in plain
    repo.sh("; ".join(f"git config {key} {value}" for key, value in DISPLAY.items()))
    assert repo.dim("why", memory, code=None).out == plain
    (proposed,) = repo.json("mine")["proposed"]
    assert proposed["claim"].startswith('Tried "缓存总额"')
    assert proposed["paths"] == ["src/money.py"]


@pytest.mark.parametrize("sharing", ["group", "0660"])
def test_a_shared_repository_gets_gits_modes(repo, sharing):
    before = set((repo / ".git").rglob("*"))
    repo.sh(f"git config core.sharedRepository {sharing}; umask 077; dim init")
    repo.sh("umask 077; dim remember Claim -e 'ABSENT:src :: float'; dim verify; dim propose Guess")
    for path in set((repo / ".git").rglob("*")) - before:
        wanted = stat.S_IRWXG if path.is_dir() else stat.S_IRGRP
        if path.parent.name == "dimag":
            wanted |= stat.S_IWGRP
        assert path.stat().st_mode & wanted == wanted, path


def test_missing_certificates_do_not_matter(repo):
    repo.sh("SSL_CERT_FILE=/no/file SSL_CERT_DIR=/no/folder dim remember Claim")
    assert repo.claims() == ["Claim"]


def test_uninstall_fails_while_the_config_is_locked(ann):
    ann.sh("touch .git/config.lock")
    assert "lock" in ann.dim("uninstall", code=1).err
    ann.sh("rm .git/config.lock; dim doctor; dim uninstall")
    assert "dimag" not in (ann / ".git/config").read_text()


@pytest.mark.parametrize(("option", "answer"), [("", "False"), ("--dry-run", "True")])
def test_ps_finds_a_git_whose_path_has_spaces(ann, tmp_path, option, answer):
    git = tmp_path / "My Dev Tools/git"
    git.parent.mkdir()
    git.symlink_to(shutil.which("git"))
    ask = "import dimag.git.outer_push as p; p._from_proc = p._from_ps; print(p.is_dry_run())"
    ann.write({".git/hooks/pre-push": f"#!/bin/sh\npython -c '{ask}'\n"})
    assert ann.sh(f"'{git}' push -q {option}") == answer


def test_native_windows_is_pointed_to_wsl(repo):
    windows = (
        "import signal, sys; del signal.SIGHUP; "
        "sys.modules.update(fcntl=None, termios=None, pwd=None); import dimag.__main__"
    )
    (line,) = repo.sh(f"python -c '{windows}' status", code=1).splitlines()
    assert "WSL" in line


@pytest.mark.parametrize(("version", "code"), [("2.25.1", 1), ("2.33.8", 1), ("2.34.1", 0)])
def test_the_oldest_git(repo, home, monkeypatch, version, code):
    real = shutil.which("git")
    script = f'case "$*" in *" version") echo git version {version} ;; *) exec {real} "$@" ;; esac'
    repo.write({home / "bin/git": f"#!/bin/sh\n{script}\n"})
    monkeypatch.setenv("PATH", f"{home / 'bin'}{os.pathsep}{os.environ['PATH']}")
    assert ("is too old" in repo.dim("list", code=code).err) is bool(code)


@pytest.mark.parametrize("first_look", ["dim sync", "git fetch; dim list", "git fetch; dim verify"])
def test_an_attestation_from_the_future_ages_from_when_it_was_first_seen(
    ann, bob, days_pass, first_look
):
    days_pass(3650)
    ann.remember("Claim", "HUMAN_ATTESTED:I looked")
    ann.dim("sync")
    days_pass(-3650)
    bob.sh(first_look)
    days_pass(28.5)
    assert bob.standing() == ("UNVERIFIED", 0.17)
