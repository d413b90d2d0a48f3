"""EACH: other evidence, for every file."""

import pytest

TOOLS = {
    "web/tools/find.ts": "export const scopes = ['read']\nexport function find() {}\n",
    "web/tools/edit.ts": "export const scopes = ['write']\nexport function edit() {}\n",
    "web/tests/find.test.ts": "",
    "web/tests/edit.test.ts": "",
    "web/index.ts": "export * from './tools/find'\nexport * from './tools/edit'\n",
}
INNER = [
    "CONTAINS:{path} :: scopes",
    "PATH_EXISTS:web/tests/{stem}.test.ts",
    "PATH_EXISTS:{dir}/../tests/{stem}.test.ts",
    "CONTAINS:web/index.ts :: /{stem}'",
    "ABSENT:{path} :: TODO",
    "SYMBOL:{path}::{stem}",
    "VALUE:{path}::scopes",
    "COUNT:== 1 :: web/tests/{stem}.*",
]


@pytest.mark.parametrize("inner", INNER)
def test_it_fails_for_the_file_that_breaks_it(repo, inner):
    repo.commit(TOOLS)
    repo.remember("Claim", f"EACH:web/tools/*.ts :: {inner}")
    assert repo.outcome() == ("PASS", "it holds for 2 files")
    repo.commit({"web/tools/send.ts": "// TODO\n"})
    (piece,) = (memory := repo.verify())["evidence"]
    assert (memory["status"], memory["cause"]) == ("STALE", "violated")
    assert [it["path"] for it in piece["findings"]] == ["web/tools/send.ts"]
    repo.commit({"web/tools/send.ts": None})
    assert repo.result() == "PASS"


def test_a_reused_result_sees_the_inner_files(repo):
    repo.commit(TOOLS)
    repo.remember("Claim", "EACH:web/tools/*.ts :: PATH_EXISTS:web/tests/{stem}.test.ts")
    assert repo.result() == "PASS"
    repo.commit({"web/tests/edit.test.ts": None})
    assert (
        "│ web/tools/edit.ts: no tracked file matches web/tests/edit.test.ts"
        in repo.dim("verify", code=2).out
    )


@pytest.mark.parametrize("stem", ["[id]", "a b", "c++", "{path}", "a*", "!x", "a :: b", "für"])
def test_names_are_put_in_as_literal_text(repo, stem):
    repo.commit({f"pages/{stem}.ts": "", "i.md": "", "ab.md": "", "index.txt": "i ab cc\n"})
    repo.remember("Doc", "EACH:pages/*.ts :: PATH_EXISTS:{stem}.md")
    repo.remember("Index", "EACH:pages/*.ts :: CONTAINS:index.txt :: ^{stem}$")
    repo.dim("verify", code=2)
    assert repo.statuses() == {"Doc": "STALE", "Index": "STALE"}
    repo.commit({f"{stem}.md": "", "index.txt": f"{stem}\n"})
    repo.dim("verify")
    assert repo.statuses() == {"Doc": "VERIFIED", "Index": "VERIFIED"}


@pytest.mark.parametrize(
    ("inner", "problem"),
    [
        ("STATIC_CHECK:test -f {path}", "STATIC_CHECK cannot be checked for each file"),
        ("CODE_REF:{path}::find", "CODE_REF cannot be checked for each file"),
        ("EACH:{dir} :: PATH_EXISTS:{path}", "EACH cannot be checked for each file"),
        ("CHANGES_WITH:{path} :: README.md", "CHANGES_WITH cannot be checked for each file"),
        ("CONTAIN:{path} :: x", "Did you mean CONTAINS?"),
        ("CONTAINS:{path} :: (", "bad regex"),
        ("CONTAINS:{path}", "is not `globs :: regex`"),
        ("PATH_EXISTS:tests/{file}", "{file} is no placeholder, at column 19"),
        ("PATH_EXISTS:README.md", "is the same for every file"),
        ("PATH_EXISTS:{path}", "holds for any file"),
        ("PATH_EXISTS:../{name}", "outside the repository"),
    ],
)
def test_what_cannot_work_is_refused(repo, inner, problem):
    repo.commit(TOOLS)
    assert problem in repo.dim("remember", "Claim", "-e", f"EACH:web/tools :: {inner}", code=1).err
    assert not repo.claims()


def test_a_synced_command_inside_it_never_runs(repo):
    record = f"- {{id: {'a' * 32}, claim: Claim, evidence: ['EACH:src :: STATIC_CHECK:touch ran']}}"
    repo.dim("import", "-", "--trust-commands", stdin=record)
    assert repo.result() == "UNKNOWN"
    assert not (repo / "ran").exists()


def test_a_file_that_cannot_be_read_is_named_and_is_no_pass(repo):
    repo.commit({"apps/a.json": '{"port": 1}', "apps/b.json": "{"})
    repo.remember("Claim", "EACH:apps/*.json :: VALUE:{path}::port > 0")
    result, detail = repo.outcome()
    assert (result, "apps/b.json" in detail) == ("UNKNOWN", True)


def test_paths_start_from_the_current_folder_and_follow_a_move(repo):
    repo.commit(TOOLS)
    repo.sh("cd web; dim remember Claim -e 'EACH:tools/*.ts :: PATH_EXISTS:tests/{stem}.test.ts'")
    assert repo.result() == "PASS"
    repo.sh("git mv web site; git commit -qm Move")
    assert repo.result() != "PASS"
    repo.dim("update", repo.verify()["id"], "--reanchor")
    (piece,) = repo.verify()["evidence"]
    assert piece["payload"] == "site/tools/*.ts :: PATH_EXISTS:site/tests/{stem}.test.ts"
    assert piece["result"] == "PASS"


def test_why_finds_the_commit(repo):
    repo.commit(TOOLS)
    memory = repo.remember("Claim", "EACH:web/tools/*.ts :: CONTAINS:{path} :: scopes")
    culprit = repo.commit({"web/tools/send.ts": "send()\n"})
    repo.commit({"README.md": "Later\n"})
    assert repo.json("why", memory)["failures"][0]["commit"]["id"] == culprit
