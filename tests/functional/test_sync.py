"""Teams, as real clones of a bare remote."""

import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support.world import Repo


def settle(*clones):
    for clone in (*clones, *clones):
        clone.dim("sync")


def hub(clone):
    return Repo(clone.path.parent / "hub.git")


def test_plain_push_and_pull_carry_memories_between_unrelated_histories(team):
    ann, bob = team
    ann.remember("From Ann")
    bob.remember("From Bob")
    assert "dim: sent 1 memory to origin." in ann.sh("git push")
    bob.sh("git push")
    ann.sh("git pull")
    new = Repo.clone(hub(ann).path, ann.path.parent / "new")
    assert "will be pushed to origin" in new.dim("init").out
    assert ann.claims() == bob.claims() == new.claims() == ["From Ann", "From Bob"]
    assert hub(ann).sh("git fsck --strict --no-dangling") == ""


def test_unpushed_memories_survive_a_pruning_fetch(team):
    ann, bob = team
    bob.remember("From Bob")
    bob.dim("sync")
    ann.remember("Unpushed")
    ann.sh("git fetch --prune")
    assert ann.claims() == ["From Bob", "Unpushed"]
    assert "Still unpublished to origin: 1 memory." in ann.dim("status").out


@pytest.mark.parametrize(("answer", "outcome"), [("approve", "Bob's"), ("reject", "Ann's second")])
def test_concurrent_edits_all_stand_until_someone_chooses(team, answer, outcome):
    ann, bob = team
    memory = ann.remember("Original")
    settle(ann, bob)
    ann.dim("update", memory, "-c", "Ann's first")
    ann.dim("update", memory, "-c", "Ann's second")
    ann.dim("refute", memory)
    bob.dim("update", memory, "-c", "Bob's")
    bob.dim("pin", memory)
    settle(ann, bob)
    for clone in team:
        shown = clone.json("show", memory)
        assert (shown["claim"], shown["status"], shown["pinned"]) == (
            "Ann's second",
            "REFUTED",
            True,
        )
        assert [item["offered"] for item in clone.queue()] == ["Bob's"]
    bob.dim("review", "approve", "all")
    bob.dim("review", answer, bob.queue()[0]["id"])
    settle(bob, ann)
    assert (ann.claims(), ann.queue()) == ([outcome], [])


@pytest.mark.parametrize(
    "harm",
    [
        "git update-ref -d $ref",
        "git update-ref $ref $ref~2",
        "git update-ref $ref $(git commit-tree -m Empty $(git mktree </dev/null))",
        "git update-ref $ref $(git commit-tree -m Revert -p $ref $ref~2^{tree})",
    ],
)
@pytest.mark.parametrize("remedy", ["dim sync", "git pull; git push"])
def test_a_harmed_remote_is_restored(team, harm, remedy):
    ann, bob = team
    forgotten = ann.remember("Forgotten")
    ann.remember("Kept")
    ann.dim("forget", forgotten)
    ann.dim("sync")
    hub(ann).sh(f"ref=refs/dimag/memories; {harm}")
    ann.sh(remedy)
    bob.dim("sync")
    assert ann.claims() == bob.claims() == ["Kept"]


def test_sixteen_clones_push_at_once(team):
    ann = team[0]
    for number in range(16):
        clone = Repo.clone(hub(ann).path, ann.path.parent / f"clone{number}")
        clone.dim("init")
        clone.remember(f"Claim {number}")
    ann.sh("for clone in ../clone*; do git -C $clone push -q & done; wait")
    ann.dim("sync")
    assert len(ann.claims()) == 16


def test_syncing_and_confirming_what_is_known_makes_no_commit(team):
    ann, bob = team
    for clone in team:
        clone.remember(f"From {clone.path.name}", "COMMIT_REF:HEAD:src")
        clone.dim("verify")
    settle(ann, bob)
    before = hub(ann).refs()
    for clone in team:
        clone.dim("verify")
    settle(ann, bob, ann, bob)
    assert hub(ann).refs() == before


def test_a_teammates_failure_is_shown_but_sets_no_status(team):
    ann, bob = team
    memory = ann.remember("Settled", "COMMIT_REF:HEAD:src")
    ann.standing()
    settle(ann, bob)
    bob.sh("git switch -qc topic")
    commit = bob.commit({"src/new.py": ""})
    assert bob.standing()[0] == "STALE"
    settle(bob, ann)
    assert ann.statuses() == {"Settled": "VERIFIED"}
    assert f"Bob saw FAIL at {commit[:8]}" in ann.dim("show", memory).out


def test_sync_leaves_the_users_state_alone(team):
    ann, bob = team
    bob.remember("From Bob")
    bob.commit({"NEWS": "x"})
    ann.sh("git config fetch.pruneTags true; git config push.followTags true; git fetch")
    bob.sh("git tag theirs; git push --tags origin main")
    ann.sh("git tag -am x mine; echo a >> README.md; git add .; echo b >> README.md")
    ann.remember("From Ann")
    state = "cksum .git/HEAD .git/index .git/FETCH_HEAD README.md; git show-ref | grep -v dimag"
    before = ann.sh(state)
    assert ann.dim("sync").out == "origin: received 1 memory, sent 1.\nBob added 1 memory.\n"
    assert ann.sh(state) == before
    assert hub(ann).sh("git tag") == "theirs"


@pytest.mark.parametrize(
    "hook",
    [
        "#!/bin/sh\ncat > ~/stdin\n",
        "#!/usr/bin/env bash\nset -eu\nexec cat > ~/stdin\n",
        "#!/usr/bin/env python\nimport os\nos.system('cat > ~/stdin')\n",
    ],
)
def test_an_existing_pre_push_hook_gets_all_of_stdin(team, home, hook):
    ann = team[0]
    ann.dim("uninstall")
    ann.write({".git/hooks/pre-push": hook})
    ann.sh("seq 900 | sed 's|.*|create refs/tags/v$x-& HEAD|' | git update-ref --stdin")
    ann.sh("git push -q --dry-run --tags")
    expected = (home / "stdin").read_text()
    ann.dim("init")
    ann.remember("Claim")
    ann.sh("git push -q --tags")
    assert (home / "stdin").read_text() == expected
    assert "refs/dimag/memories" in hub(ann).refs()
    ann.sh("git push -q")
    assert (home / "stdin").read_text() == ""


@pytest.mark.parametrize(
    "push",
    [
        "git push --dry-run",
        "git push -fn origin main",
        "git -c alias.try='push --dry' try",
        "git push fork main",
        "git push ../hub.git main",
        "dim sync --no-push",
        "dim init --no-sync; dim init; git push",
    ],
)
def test_nothing_is_published_unasked(team, push):
    ann = team[0]
    ann.sh("git init -q --bare ../fork.git; git remote add fork ../fork.git")
    ann.remember("Private")
    ann.commit()
    ann.sh(push)
    assert hub(ann).refs() == ann.sh("git -C ../fork.git for-each-ref refs/dimag") == ""


@pytest.mark.parametrize("push", ["git push origin refs/dimag/memories", "git push --mirror"])
def test_pushing_by_hand(team, push):
    ann, bob = team
    ann.remember("By hand")
    ann.sh(push)
    bob.sh("git fetch")
    assert bob.claims() == ["By hand"]


@pytest.mark.parametrize(
    "change",
    [
        "git remote set-branches origin main",
        "git remote rename origin upstream",
        "git fetch --depth 1",
    ],
)
def test_sync_outlives_changes_to_the_remote(team, change):
    ann, bob = team
    for claim in "AB":
        bob.remember(claim)
    bob.dim("sync")
    ann.sh(change)
    ann.remember("C")
    bob.remember("D")
    bob.dim("sync")
    ann.sh("git fetch; git push")
    bob.sh("git fetch")
    assert ann.claims() == bob.claims() == list("ABCD")


def test_a_refusing_remote_costs_one_line_and_not_the_push(team):
    ann = team[0]
    hub(ann).write({"hooks/update": '#!/bin/sh\ntest "$1" = refs/heads/main\n'})
    ann.remember("Claim")
    commit = ann.commit()
    (line,) = ann.sh("git push -q").splitlines()
    assert "origin refused refs/dimag/memories" in line
    assert hub(ann).sh("git rev-parse main") == commit
    assert ann.json("status")["unpublished"][0]["memories"] == 1


@pytest.mark.parametrize("harm", ["url ../missing.git", "uploadpack 'sleep 300 #'"])
def test_an_unreachable_remote_costs_one_line(team, harm):
    ann = team[0]
    ann.remember("Claim")
    ann.sh(f"git config remote.origin.{harm}; git config dimag.syncTimeout 1")
    assert len(ann.dim("init").err.splitlines()) == 1
    if "missing" in harm:
        assert len(ann.dim("sync", code=1).text.splitlines()) == 1
    assert ann.claims() == ["Claim"]


def test_history_tells_the_story(team):
    ann, bob = team
    memory = ann.remember("First", "COMMIT_REF:HEAD:src")
    first = ann.sh("git rev-parse HEAD")[:8]
    ann.standing()
    settle(ann, bob)
    second = bob.commit({"src/new.py": ""})[:8]
    bob.standing()
    bob.dim("update", memory, "-c", "Second")
    bob.dim("refute", memory, "--reason", "No more")
    settle(bob, ann)
    assert [line[18:] for line in ann.dim("history", memory).out.splitlines()] == [
        f"{first}  Ann  remembered: First",
        f"{first}  Ann  PASS COMMIT_REF:{first}:src",
        f"{second}  Bob  FAIL COMMIT_REF:{first}:src",
        f"{second}  Bob  reworded: Second",
        f"{second}  Bob  refuted: No more",
    ]
    assert len(ann.json("history", "-n", "2")["events"]) == 2
    assert "PASS" not in ann.sh("git log -1")
    ann.dim("init", "--show-notes")
    assert "result: PASS" in ann.sh("git log -1")


def test_a_round_trip_over_smart_http(team, tmp_path, monkeypatch):
    class Backend(BaseHTTPRequestHandler):
        def serve(self):
            path, _, query = self.path.partition("?")
            request = {
                "GIT_PROJECT_ROOT": str(tmp_path),
                "GIT_HTTP_EXPORT_ALL": "1",
                "REMOTE_USER": "tester",
                "REQUEST_METHOD": self.command,
                "PATH_INFO": path,
                "QUERY_STRING": query,
                "CONTENT_TYPE": self.headers.get("Content-Type", ""),
                "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
                "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
            }
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            backend = ["git", "http-backend"]
            reply = subprocess.check_output(backend, input=body, env=os.environ | request)
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + reply)

        do_GET = do_POST = serve  # noqa: N815

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    ann, bob = team
    with HTTPServer(("127.0.0.1", 0), Backend) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for clone in team:
            clone.sh(f"git remote set-url origin http://127.0.0.1:{server.server_port}/hub.git")
            clone.remember(f"From {clone.path.name}")
            clone.sh("git push")
        ann.sh("git pull")
        server.shutdown()
    assert ann.claims() == bob.claims() == ["From ann", "From bob"]


def test_a_remote_without_a_refspec_keeps_its_plain_pull(team, tmp_path):
    ann = team[0]
    ann.sh("git clone -q --bare ../hub.git ../c.git; git -C ../c.git worktree add -q ../cy main")
    cy = Repo(tmp_path / "cy")
    assert "come with `dim sync`" in cy.dim("init").out
    commit = ann.commit()
    ann.sh("git push")
    assert cy.sh("git pull -q; git rev-parse HEAD") == commit
    cy.remember("Claim")
    cy.sh("git push origin main")
    assert "Up to date" in cy.dim("status").out


def test_enrolling_another_remote_replaces_the_first(team):
    ann = team[0]
    ann.sh("git init -q --bare ../private.git; git remote add private ../private.git")
    ann.dim("init", "--remote", "private")
    ann.remember("Claim")
    assert ann.dim("sync").out == "private: received 0 memories, sent 1.\n"


def test_clones_converge_on_a_push_url(team):
    team[0].sh("git init -q --bare ../fork.git")
    for clone in team:
        clone.sh("git remote set-url --push origin ../fork.git")
        clone.remember(clone.path.name)
    settle(*team)
    assert team[0].claims() == team[1].claims() == ["ann", "bob"]
