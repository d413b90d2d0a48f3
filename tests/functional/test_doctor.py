import pytest
from support.world import GIT_VERSION


def test_a_healthy_clone_and_nobody_elses_hook_is_run(team, home):
    ann = team[0]
    ann.dim("uninstall")
    ann.write({".git/hooks/post-merge": "#!/bin/sh\ntouch ~/theirs\n"})
    ann.dim("init")
    ann.remember("Claim")
    lines = ann.dim("doctor").out.splitlines()
    assert "✓ hooks     post-merge fires (in .git/hooks/post-merge)" in lines
    assert "! sync      unpublished to origin: 1 memory" in lines
    assert not (home / "theirs").exists()


@pytest.mark.parametrize(
    ("harm", "finding"),
    [
        ("rm .git/hooks/post-merge", "post-merge is not installed"),
        ("chmod -x .git/hooks/pre-push", "not executable"),
        pytest.param(
            "git config core.hooksPath elsewhere",
            "core.hooksPath points outside",
            marks=pytest.mark.skipif(GIT_VERSION >= (2, 54), reason="config hooks take over"),
        ),
        ("sed -i.old '1a\\\nexit 0' .git/hooks/post-checkout", "post-checkout does not reach dim"),
        ("sed -i.old 's|^python=.*|python=/bin/false|' .git/dimag/hook", "does not reach dim"),
        ("for f in ~/.local/state/dimag/*.json; do echo > $f; done", "approves nothing"),
        ("chmod 644 ~/.local/state/dimag/*.json", "others can open it"),
    ],
)
def test_each_problem_comes_with_a_remedy(team, harm, finding):
    ann = team[0]
    ann.remember("Claim", "STATIC_CHECK:true")
    ann.sh(harm)
    problems = [
        check for check in ann.json("doctor", code=1)["checks"] if check["health"] == "problem"
    ]
    assert finding in problems[0]["detail"]
    assert problems[0]["remedy"]
