"""Instruction files as people write them."""

import pytest
from support.linting import flagged

RULE = "Keep every module small.\n"


def proposed(repo, *files):
    return repo.json("import", *files)["proposed"]


def scopes(repo, *files):
    return {it["source"].split(":")[1]: it["paths"] for it in proposed(repo, *files)}


def evidence(repo):
    return [piece["payload"] for it in proposed(repo) for piece in it["evidence"]]


@pytest.mark.parametrize(
    ("files", "links", "scope"),
    [
        ({"CLAUDE.md": "@ai/rules.md"}, "", []),
        ({"CLAUDE.md": "@ai/index.md", "ai/index.md": "@rules.md"}, "", []),
        ({"web/CLAUDE.md": "@../ai/rules.md"}, "", ["web"]),
        ({"web/CLAUDE.md": "@../ai/rules.md", "CLAUDE.md": "@ai/rules.md"}, "", []),
        ({"a/CLAUDE.md": "@../ai/rules.md", "b/AGENTS.md": "@../ai/rules.md"}, "", ["a", "b"]),
        ({".claude/rules/a.md": "---\npaths: src/**\n---\n@../../ai/rules.md"}, "", ["src/**"]),
        ({}, "ln -s ai/rules.md CLAUDE.md", []),
        ({}, "ln -s ../ai/rules.md src/AGENTS.md", ["src"]),
        ({}, "mkdir .claude; ln -s ../ai .claude/rules", []),
        ({}, "mkdir src/.cursor; ln -s ../../ai src/.cursor/rules", ["src"]),
        ({}, "mkdir -p .claude/rules; ln -s ../../ai .claude/rules/team; ln -s . ai/loop", []),
        ({}, "mkdir tools; ln -s tools .claude; ln -s ../ai tools/rules", []),
    ],
)
def test_a_file_has_the_scope_of_what_brings_it_in(repo, files, links, scope):
    repo.write(files | {"ai/rules.md": RULE})
    repo.sh(links)
    assert scopes(repo) == {"ai/rules.md": scope}
    repo.dim("review", "approve", "all")
    assert repo.verify()["applies"]


def test_a_named_link_gives_its_scope_and_the_id_of_the_real_file(team):
    for clone in team:
        clone.write({"ai/rules.md": RULE, "AGENTS.md": "Write short names."})
        clone.write({"src/CLAUDE.md": "@../AGENTS.md"})
        clone.sh("ln -s ai/rules.md CLAUDE.md")
    (linked,), (real,) = proposed(team[0], "CLAUDE.md"), proposed(team[1], "ai/rules.md")
    assert (linked["id"], linked["paths"]) == (real["id"], [])
    assert scopes(team[0], "src/CLAUDE.md") == {"AGENTS.md": []}


def test_a_linked_folder_outside_the_repository_is_not_read(repo, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/a.md").write_text(RULE)
    repo.sh(f"mkdir .claude; ln -s {tmp_path}/mine .claude/rules")
    assert proposed(repo) == []


def test_imports_are_followed_for_four_hops_by_the_shortest_way(repo):
    repo.write({f"{n}.md": f"Never use port {n}. See @{n + 1}.md, @1.md" for n in range(1, 8)})
    repo.write({"CLAUDE.md": "Follow @1.md when you write code."})
    assert repo.json("import")["files"] == ["CLAUDE.md", "1.md", "2.md", "3.md", "4.md"]
    repo.write({"CLAUDE.md": "@1.md\n@3.md"})
    assert repo.json("import")["files"][-1] == "6.md"


def test_an_import_that_cannot_be_read_stops_no_other(repo):
    repo.write({"CLAUDE.md": "@a.md\n@b.md\n", "a.md": b"\0\1\0\0\0\xff", "b.md": RULE})
    ran = repo.dim("import")
    assert "a.md is not text" in ran.err
    assert "Proposed 1 rule from b.md" in ran.out


@pytest.mark.parametrize(
    ("paths", "inside", "outside"),
    [
        ('"app/[locale]/**"', "app/[locale]/page.tsx", "app/a/page.tsx"),
        ('"app/[locale]/**"', "app/[locale]/new", "app/[user-id]/page.tsx"),
        ("app/\\[locale\\]/*.tsx", "app/[locale]/new.tsx", "app/a/page.tsx"),
        ('["**/[user-id]/*.tsx"]', "app/[user-id]/page.tsx", "app/a/page.tsx"),
        ('["app/**", "!app/[locale]/**"]', "app/a/page.tsx", "app/[locale]/page.tsx"),
        ('["app/**", "!app/a/**"]', "app", "app/a"),
        ('\n  - "**/*"\n  - "!*.test.ts"', "src/new.ts", "src/new.test.ts"),
        ('"!app/**"', "src/money.py", "app/a/page.tsx"),
    ],
)
def test_brackets_and_exclusions_in_a_scope(repo, paths, inside, outside):
    repo.commit({f"app/{it}/page.tsx": "x" for it in ("[locale]", "[user-id]", "a")})
    repo.write({".claude/rules/a.md": f"---\npaths: {paths}\n---\n{RULE}"})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    assert "module small" in repo.dim("brief", "-p", inside).out
    assert "module small" not in repo.dim("brief", "-p", outside).out


def test_a_scope_with_an_exclusion_can_be_typed_and_exported(team):
    ann, bob = team
    ann.remember("Claim", options=["-p", "src", "-p", "!src/money.py"])
    assert "Claim" not in ann.dim("brief", "-p", "src/money.py").out
    bob.dim("import", "-", stdin=ann.dim("export").out)
    assert bob.json("list")["memories"][0]["paths"] == ["src", "!src/money.py"]


@pytest.mark.parametrize("folder", ["[locale]", "[...slug]", "[[...all]]", "[user-id]"])
def test_brackets_that_name_a_folder_match_it_in_evidence(repo, folder):
    repo.commit({f"app/{folder}/page.tsx": "fine\n", "app/l/page.tsx": "alert(1)\n"})
    repo.remember("No alerts", f"ABSENT:app/{folder}/**/*.tsx :: alert")
    assert repo.result() == "PASS"
    repo.write({f"app/{folder}/page.tsx": "alert(2)\n"})
    assert repo.outcome() == ("FAIL", f"found at app/{folder}/page.tsx:1")


@pytest.mark.parametrize(
    "text",
    [
        "## Removed files\n\n- `src/old.py`\n",
        "# Removed files\n\n- `src/old.py`\n",
        "# Removed files\n\n## Backend\n\n- `src/old.py`\n",
        "# Guide\n\n## Files we deleted\n\n### Backend\n\n| File |\n|-|\n| src/old.py |\n",
        "**Removed:**\n\n```\nsrc/old.py\nsrc/older/\n```\n",
        "| Removed file | Use |\n|-|-|\n| `src/old.py` | `src/money.py` |\n",
        "## Former modules\n\n- `src/old.py`\n",
        "## Files that are gone\n\n- `src/old.py`\n",
        "## Dropped in 2.0\n\n- `src/old.py`\n",
    ],
)
def test_what_is_listed_as_removed_is_not_dead(repo, text):
    repo.commit({"src/old.py": "x = 1\n"})
    repo.commit({"src/old.py": None, "AGENTS.md": text})
    assert flagged(repo) == repo.json("import")["dead"] == []


@pytest.mark.parametrize("include", ["include mk/lint.mk", "D := mk\n-include $(D)/*.mk"])
def test_a_target_may_move_to_an_included_file(repo, include):
    repo.commit({"Makefile": "lint:\n\truff\n", "AGENTS.md": "Run `make lint` before a push.\n"})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    repo.commit({"Makefile": f"{include}\n", "mk/lint.mk": "lint:\n\truff\n"})
    assert (flagged(repo), repo.result()) == ([], "PASS")


@pytest.mark.parametrize(
    ("text", "path"),
    [
        ("所有价格都在src/money.py里面计算。", "src/money.py"),
        ("所有价格都在`src/money.py`里面计算。", "src/money.py"),
        ("価格の計算は\uff08src/money.py\uff09を参照してください。", "src/money.py"),
        ("가격은 src/money.py에서 계산합니다.", "src/money.py"),
        ("修改之前请先阅读docs/设计说明.md里面的内容。", "docs/设计说明.md"),
        ("修改之前请先阅读文档/intro.md里面的内容。", "文档/intro.md"),
        ("Read docs/übersicht.md before you start.", "docs/übersicht.md"),
    ],
)
def test_a_path_that_other_scripts_touch(repo, text, path):
    repo.commit({path: "x = 1\n", "AGENTS.md": text})
    assert path in evidence(repo)
    repo.commit({path: None, "docs/other.md": ""})
    assert flagged(repo) == [(1, "stale", path)]


@pytest.mark.parametrize(
    ("name", "private", "public"),
    [
        ("addUp", ("a.ts", "function addUp() {}"), ("z/b.ts", "export function addUp() {}")),
        (
            "addUp",
            ("a.js", "function addUp() {}"),
            ("z/b.js", "function addUp(){}\nexport {addUp}"),
        ),
        ("Till", ("a.ts", "class Till {}"), ("z/b.ts", "export class Till {}")),
        ("add_up", ("a.rs", "fn add_up() {}"), ("z/b.rs", "pub fn add_up() {}")),
        ("add_up", ("_a.py", "def add_up(): ..."), ("z/b.py", "def add_up(): ...")),
        ("add_up", ("a.py", "def _add_up(): ..."), ("z/b.py", "def add_up(): ...")),
        ("add_up", ("a.py", "__all__ = []\ndef add_up(): ..."), ("z/b.py", "def add_up(): ...")),
        (
            "addUp",
            ("A.java", "class A {\n  private void addUp() {}\n}"),
            ("z/B.java", "class B {\n  public void addUp() {}\n}"),
        ),
        (
            "AddUp",
            ("internal/a.go", "package a\nfunc AddUp() {}"),
            ("z/y/b.go", "package b\nfunc AddUp() {}"),
        ),
    ],
)
def test_a_bare_name_means_the_public_definition(repo, name, private, public):
    repo.commit(dict([private, public]) | {"AGENTS.md": f"Sum every price with `{name}`.\n"})
    assert [it.partition("::")[0] for it in evidence(repo)] == [public[0]]


def test_windows_1252_gives_the_same_rules(team):
    text = "- Don\u2019t round in `src/money.py`.\n- Keep every module small.\n"
    for clone, encoding in zip(team, ("utf-8", "cp1252"), strict=True):
        clone.write({"AGENTS.md": text.encode(encoding)})
    plain, western = ([(it["id"], it["claim"]) for it in proposed(clone)] for clone in team)
    assert (len(plain), plain) == (2, western)


def test_a_stray_byte_does_not_garble_the_rest_of_a_utf8_file(repo):
    own = "- Keep the café small — ".encode() + b"don\x92t grow it.\n"
    repo.write({"AGENTS.md": own})
    assert [it["claim"] for it in proposed(repo)] == ["Keep the café small — don\u2019t grow it."]
    repo.remember("Say “税”")
    repo.dim("generate-context")
    content = (repo / "AGENTS.md").read_bytes()
    assert content.startswith(own)
    assert "Say “税”".encode() in content


@pytest.mark.parametrize("command", ["import", "lint"])
@pytest.mark.parametrize(
    ("text", "said"),
    [
        (
            "# Title\n\n- " + "word " * 84_000,
            "AGENTS.md, line 3: a paragraph is larger than 64 KiB",
        ),
        ("# Title\n\n" + "some words\n" * 9_000, "AGENTS.md, line 3: a paragraph is larger"),
        ("- Never use it\n" * 100_000, "AGENTS.md, line 20001: the file has more than 20,000"),
        ("x" * (5 << 20), "AGENTS.md is larger than 4 MiB"),
    ],
    ids=["item", "wrapped", "rules", "file"],
)
def test_too_much_is_refused_with_the_limit_and_the_place(repo, command, text, said):
    repo.write({"AGENTS.md": text})
    for named in ([], ["AGENTS.md"]):
        ran = repo.dim(command, *named, code=1)
        assert said in ran.err
        assert "Found no" not in ran.text


def test_a_huge_file_is_not_read(repo):
    repo.sh("echo 'big.*' > .gitignore; truncate -s 1500M big.md big.yaml")
    for args in (["import", "big.md"], ["import", "big.yaml"], ["generate-context", "big.md"]):
        assert f"{args[1]} is larger than" in repo.dim(*args, code=1).err


def test_a_rule_with_too_much_evidence_is_refused_by_its_line(repo):
    names = [f"src/a-rather-long-name-of-a-file-{n}.txt" for n in range(1500)]
    repo.write(dict.fromkeys(names, "") | {"AGENTS.md": "\n- Keep " + ", ".join(names)})
    repo.commit()
    assert "AGENTS.md, line 2: " in repo.dim("import", code=1).err
