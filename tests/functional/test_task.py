import time

import pytest

LINT = "lint:\n\truff check --quiet src tests\n"


def failure(repo):
    (piece,) = repo.verify()["evidence"]
    (finding,) = piece["findings"]
    assert piece["result"] == "FAIL"
    return piece["detail"], *(finding[key] for key in ("path", "expected", "found", "replacement"))


def payload(repo):
    return repo.verify()["evidence"][0]["payload"]


def test_a_task_passes_until_it_goes(repo):
    repo.commit({"Makefile": LINT})
    repo.remember("Claim", "TASK:make lint")
    assert repo.outcome() == ("PASS", "Makefile has the target lint")
    repo.commit({"Makefile": "check:\n\tmypy\n"})
    assert failure(repo) == ("Makefile has no target lint", "Makefile", "lint", "", None)
    repo.commit({"Makefile": "include gone.mk\n"})
    assert repo.outcome() == ("UNKNOWN", "Makefile includes gone.mk, which is not tracked")
    repo.commit({"Makefile": None})
    assert repo.outcome() == ("FAIL", "there is no Makefile to define lint")


def test_a_misspelling_gets_a_guess_but_no_replacement(repo):
    repo.commit({"Makefile": LINT})
    repo.remember("Claim", "TASK:make lnit")
    detail = "Makefile has no target lnit; did you mean lint?"
    assert failure(repo) == (detail, "Makefile", "lnit", "", None)


def test_a_chain_of_renames_is_followed_into_the_work_tree(repo):
    repo.commit({"Makefile": "include a.mk\n", "a.mk": LINT})
    memory = repo.remember("Claim", "TASK:CI=1 make lint")
    repo.commit({"a.mk": LINT.replace("lint", "style") + "other:\n\tx\n"})
    repo.write({"a.mk": "check:\n\truff check --quiet src tests docs\n"})
    assert failure(repo) == ("lint was renamed to check", "Makefile", "lint", "check", "check")
    repo.dim("update", memory, "--reanchor")
    assert (payload(repo), repo.result()) == ("CI=1 make check", "PASS")


@pytest.mark.parametrize(
    "versions",
    [
        [LINT.replace("lint", "a b")],
        ["x:\n", LINT.replace("lint", "check")],
        [LINT.replace("lint", "check"), "x:\n"],
    ],
    ids=["two heirs", "it came later", "the heir is gone"],
)
def test_what_is_no_rename(repo, versions):
    repo.commit({"Makefile": LINT})
    repo.remember("Claim", "TASK:make lint")
    for version in versions:
        repo.commit({"Makefile": version})
    assert failure(repo) == ("Makefile has no target lint", "Makefile", "lint", "", None)


def test_a_short_form_gains_run_where_the_new_name_needs_it(repo):
    repo.commit({"package.json": '{"scripts": {"test": "vitest"}}'})
    memory = repo.remember("Claim", "TASK:npm test")
    repo.commit({"package.json": '{"scripts": {"unit": "vitest"}}'})
    assert failure(repo)[3:] == ("unit", "run unit")
    repo.dim("update", memory, "--reanchor")
    assert payload(repo) == "npm run unit"


def test_a_task_that_is_a_file_is_followed_too(repo):
    repo.commit({"mise-tasks/lint": "#!/bin/sh\nruff check\n"})
    repo.remember("Claim", "TASK:mise run lint")
    repo.sh("git mv mise-tasks/lint mise-tasks/check; git commit -qm Rename")
    assert repo.outcome() == ("FAIL", "lint was renamed to check")


def test_a_task_file_that_is_not_executable_is_named(repo):
    repo.commit({"mise-tasks/hello": "echo hello\n"})
    repo.remember("Claim", "TASK:mise run hello")
    assert "mise-tasks/hello is not executable" in repo.outcome()[1]


def test_a_folder_is_typed_from_the_current_one_and_followed(repo):
    repo.commit({"src/Makefile": LINT})
    memory = type(repo)(repo / "src").remember("Claim", "TASK:. :: make lint")
    assert payload(repo) == "src :: make lint"
    repo.sh("git mv src lib; git commit -qm Move")
    assert repo.outcome() == ("FAIL", "src was renamed to lib")
    repo.dim("update", memory, "--reanchor")
    assert (payload(repo), repo.result()) == ("lib :: make lint", "PASS")


def test_a_package_manager(repo):
    repo.remember("Claim", "TASK:yarn install")
    assert (payload(repo), repo.result()) == ("yarn", "UNKNOWN")
    repo.commit({"yarn.lock": ""})
    assert repo.outcome() == ("PASS", "yarn.lock is set up for yarn")
    repo.commit({"package.json": '{"packageManager": "pnpm@9.1.0"}'})
    detail = "package.json is set up for pnpm, not yarn"
    assert failure(repo) == (detail, "package.json", "yarn", "pnpm", None)


def test_a_result_is_reused_until_a_file_that_matters_comes(repo):
    def verified():
        time.sleep(0.06)
        (piece,) = repo.verify()["evidence"]
        return piece["result"], piece["cached"]

    repo.commit({"Makefile": LINT})
    repo.remember("Claim", "TASK:make lint")
    verified()
    repo.commit({"README.md": "Edited\n"})
    assert verified() == ("PASS", True)
    repo.commit({"GNUmakefile": "x:\n"})
    assert verified() == ("FAIL", False)


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("./gradlew build", "cannot be known without running it"),
        ("mvn verify", "cannot be known without running it"),
        ("make", "names no task"),
        ("npm install -g x", "names no task"),
        ("cd src && make x", "not one simple command"),
        ("make 'x", "quote that is not closed"),
        ("gone :: make x", "no tracked file matches"),
        ("README.md :: make x", "not a folder"),
    ],
)
def test_mistakes_are_refused(repo, typed, problem):
    assert problem in repo.dim("remember", "Claim", "-e", f"TASK:{typed}", code=1).err


def test_a_step_passes_until_the_task_stops_running_it(repo):
    repo.commit({"Makefile": f"check: lint\n\tmypy\n{LINT}"})
    repo.remember("Claim", "TASK:make check ~ ruff")
    assert repo.outcome() == ("PASS", "the target check in Makefile runs ruff")
    repo.commit({"Makefile": f"check:\n\tmypy\n{LINT}"})
    assert repo.outcome() == ("FAIL", "the target check in Makefile does not run ruff")
    repo.commit({"Makefile": "check:\n\t./scripts/check.sh\n"})
    detail = "the target check in Makefile does not name ruff, but what it calls may"
    assert repo.outcome() == ("UNKNOWN", detail)


@pytest.mark.parametrize(
    ("command", "file", "content", "result"),
    [
        ("make check", "Makefile", f"check:\n\t$(MAKE) lint\n{LINT}", "PASS"),
        ("make check", "Makefile", "check: a\na: check\n\tmypy\n", "FAIL"),
        ("make check", "Makefile", "check:\n\ttruffle test\n", "FAIL"),
        ("just check", "justfile", "check: lint\nlint:\n  ruff check\n", "PASS"),
        ("npm test", "package.json", '{"scripts": {"test": "npm run a", "a": "ruff"}}', "PASS"),
        ("npm test", "package.json", '{"scripts": {"test": "mypy", "lint": "ruff"}}', "FAIL"),
    ],
)
def test_steps_are_followed_through_other_tasks(repo, command, file, content, result):
    repo.commit({file: content})
    repo.remember("Claim", f"TASK:{command} ~ ruff")
    assert repo.result() == result


def test_reanchoring_keeps_the_step(repo):
    repo.commit({"Makefile": LINT})
    memory = repo.remember("Claim", "TASK:make lint ~ ruff")
    repo.commit({"Makefile": LINT.replace("lint", "style")})
    repo.dim("update", memory, "--reanchor")
    assert (payload(repo), repo.result()) == ("make style ~ ruff", "PASS")


def test_a_comment_in_a_recipe_is_no_step(repo):
    repo.commit({"Makefile": "check:\n\t# ruff is off\n\tmypy\n"})
    repo.remember("Claim", "TASK:make check ~ ruff")
    assert repo.result() == "FAIL"


def test_a_folder_named_like_a_task_is_no_step(repo):
    recipes = "lint:\n\truff check test-int\ntest:\n\tpytest\n"
    repo.commit({"Makefile": f"check: lint test\n{recipes}"})
    repo.remember("Claim", "TASK:make check ~ test")
    assert repo.result() == "PASS"
    repo.commit({"Makefile": f"check: lint\n{recipes}"})
    assert repo.result() == "FAIL"
