"""`dim check` on a rule that was broken before the change."""

import pytest

EVAL, PRINT = r"ABSENT:src :: eval\(", "NO_PATTERN:src :: print($$$)"


def check(repo, files, *options):
    repo.write(files)
    repo.sh("git add -A")
    return repo.dim("check", *options, code=None).code


def test_check_blames_a_new_violation_far_from_a_mended_one(repo):
    f, g, h = (f"def {name}():\n    pass\n\n\n" for name in "fgh")
    repo.commit({"src/a.py": f + "print(1)\n\n\n" + g + h})
    repo.remember("No print", PRINT)
    assert check(repo, {"src/a.py": f + g + "print(password)\n\n\n" + h}) == 2


def test_check_blames_another_forbidden_import(repo):
    repo.commit({"src/a.py": "import requests\n"})
    repo.remember("Neither", "NO_IMPORT:src :: requests yaml")
    assert check(repo, {"src/a.py": "import yaml\n"}) == 2


@pytest.mark.parametrize("evidence", [EVAL, r"COUNT:== 0 :: src :: eval\("])
def test_check_blames_a_second_violation_on_the_line(repo, evidence):
    repo.commit({"src/a.py": "x = eval(a)\n"})
    repo.remember("No eval", evidence)
    assert check(repo, {"src/a.py": "x = eval(a) + eval(evil)\n"}) == 2


def test_check_names_an_unparsed_file_under_a_broken_rule(repo):
    repo.commit({"src/a.py": "print(1)\n"})
    repo.remember("No print", PRINT)
    assert check(repo, {"src/b.py": "x = (\n", "src/c.pl": "print(2)\n"}, "--strict") == 3


def test_check_does_not_pass_what_is_beyond_5000(repo):
    repo.commit({"src/a.py": "".join(f"eval({n})\n" for n in range(5001))})
    repo.remember("No eval", EVAL)
    assert check(repo, {"src/z.py": "eval(new)\n"}, "--strict") == 3


@pytest.mark.parametrize(
    "script",
    [
        "sed -i 's/= eval/= 1 + eval/' src/a.py",
        "git mv src/a.py src/b.py; sed -i 's/^a = /c = /' src/b.py",
    ],
    ids=["adjacent", "renamed"],
)
def test_check_does_not_blame_the_rest_of_a_line(repo, script):
    repo.commit({"src/a.py": "x = 0\n" * 20 + "a = eval(a)\nb = eval(b)\ny = 0\n"})
    repo.remember("No eval", EVAL)
    repo.sh(f"{script}; git add -A")
    repo.dim("check", code=0)
