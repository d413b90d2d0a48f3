"""NO_IMPORT through the CLI: writing, verifying, `check`, `why` and the cache."""

import time

import pytest

from dimag.code import languages
from dimag.code.imports import masking

SHOP = {
    "src/shop/__init__.py": "",
    "src/shop/db.py": "def connect():\n    return 'a connection to the database'\n",
    "src/shop/api/__init__.py": "",
    "src/shop/api/views.py": "import json\n",
    "go.mod": "module example.com/shop\n",
    "cmd/main.go": "package main\n",
    "internal/db/db.go": "package db\n",
    "java/com/shop/A.java": "package com.shop;\n",
    "java/com/shop/db/Pool.java": "package com.shop.db;\n",
    "crate/src/lib.rs": "mod api;\nmod db;\n",
    "crate/src/api.rs": "",
    "crate/src/db.rs": "mod pool;\n",
    "crate/src/db/pool.rs": "",
    "web/app.ts": "export {};\n",
    "web/lib/db.ts": "export const open = 1;\n",
}
RULE = "NO_IMPORT:src/shop/api :: src/shop/db.py"
VIEWS = "src/shop/api/views.py"


@pytest.fixture
def shop(repo):
    repo.commit(SHOP)
    return repo


def piece(repo):
    time.sleep(0.06)  # A file as new as the clock's tick is never vouched for.
    return repo.verify()["evidence"][0]


def test_a_failure_has_its_place_and_the_module_as_written(shop):
    shop.remember("The API stays off the database", RULE)
    assert shop.outcome() == ("PASS", "no such import in 2 files")
    shop.write({VIEWS: "import json\n\ndef get():\n    from ..db import connect\n"})
    assert shop.outcome() == ("FAIL", f"imported at {VIEWS}:4")
    (finding,) = piece(shop)["findings"]
    assert (finding["text"], finding["found"]) == ("from ..db import connect", "..db")


def test_check_blames_the_change_and_why_finds_the_commit(shop):
    memory = shop.remember("The API stays off the database", RULE)
    shop.verify()
    shop.write({VIEWS: "from shop import db\n"})
    shop.sh("git add -A")
    assert VIEWS in shop.dim("check", code=None).text
    shop.commit(message="Query in the view")
    shop.commit({"README.md": "# Later\n"})
    assert "Query in the view" in shop.dim("why", memory, code=None).text


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("web :: lodash @scope/pkg node:fs", None),
        ("web :: lodash/fp", "web :: pkg:lodash/fp"),
        ("src :: os.path", None),
        ("cmd :: example.com/shop/internal/db", "cmd :: internal/db"),
        ("cmd :: database/sql github.com/x/y", "cmd :: pkg:database/sql github.com/x/y"),
        ("java :: com.shop.db org.json", "java :: java/com/shop/db pkg:org.json"),
        ("crate :: crate::db serde-json", "crate :: crate/src/db.rs crate/src/db serde-json"),
        ("src/shop/api :: shop.db", "src/shop/api :: src/shop/db.py"),
        ("src/shop/api :: shop.db.connect", None),
        ("src :: pkg:shop.legacy", "src :: shop.legacy"),
        ("src web :: web", "src web :: ./web"),
        ("web :: web/lib/ !web/app.ts", "web :: web/lib !web/app.ts"),
    ],
)
def test_a_word_is_stored_as_what_it_was_taken_for(shop, typed, stored):
    shop.remember("Rule", f"NO_IMPORT:{typed}")
    assert piece(shop)["payload"] == (stored or typed)


def test_paths_start_from_the_current_folder(shop):
    shop.sh("cd src/shop && dim remember Rule -e 'NO_IMPORT:api :: db.py'")
    assert piece(shop)["payload"] == RULE.removeprefix("NO_IMPORT:")


@pytest.mark.parametrize(
    ("payload", "said"),
    [
        ("src", "is not `globs :: target`"),
        ("src :: src/shop/bd.py", "Did you mean src/shop/db.py?"),
        ("src :: src/shop/db", "Did you mean src/shop/db.py?"),
        ("src :: scr/shop/db", "Did you mean src/shop/db.py?"),
        ("src :: db.py", "Did you mean src/shop/db.py?"),
        ("src :: shop.dbb", "Did you mean src/shop/db.py?"),
        ("cmd :: example.com/shop/internal/bd", "Did you mean internal/db?"),
        ("java :: com.shop.db.Pol", "Did you mean java/com/shop/db/Pool.java?"),
        ("crate :: crate::bd", "there is no module"),
        ("web :: lib", "Did you mean web/lib?"),
        ("src :: requests,httpx", "character 9"),
        ("src :: import os", "is a statement"),
        ("src :: !src/shop/db.py", "only exclusions"),
        ("src :: ../other", "outside the repository"),
        ("README.md :: requests", "has no file in Python"),
        ("src :: web/lib", "could import"),
        ("src/shop/api :: src/shop", "may import each other"),
    ],
)
def test_a_payload_that_cannot_work_is_refused(shop, payload, said):
    ran = shop.dim("remember", "Rule", "-e", f"NO_IMPORT:{payload}", code=1)
    assert said in " ".join(ran.err.split())


def test_a_word_that_is_a_folder_and_a_package_has_to_say_which(shop):
    shop.commit({"redis/pool.py": "", "requirements.txt": "redis\n"})
    assert "./redis" in shop.dim("remember", "Rule", "-e", "NO_IMPORT:src :: redis", code=1).err


def test_a_package_stays_one_when_a_folder_takes_its_name(shop):
    shop.remember("Rule", "NO_IMPORT:web :: lodash")
    shop.commit({"lodash/index.ts": "", "web/app.ts": "import '../lodash';\n"})
    assert shop.result() == "PASS"


def test_a_renamed_target_is_followed(shop):
    memory = shop.remember("The API never imports src/shop/db.py", RULE)
    shop.sh("git mv src/shop/db.py src/shop/storage.py && git commit -qm Rename")
    result, detail = shop.outcome()
    assert result == "UNKNOWN"
    assert "renamed to src/shop/storage.py" in detail
    shop.write({VIEWS: "from shop import storage\n"})
    assert shop.result() == "FAIL"
    shop.write({VIEWS: ""})
    shop.dim("update", memory, "--reanchor")
    assert shop.result() == "PASS"
    assert shop.claims() == ["The API never imports src/shop/storage.py"]


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"src/shop/db.py": None}, "no tracked file matches src/shop/db.py"),
        ({VIEWS: None, "src/shop/api/__init__.py": None, "src/shop/api/a.md": ""}, "no file is in"),
        ({VIEWS: "def get(:\n"}, f"{VIEWS} does not parse at line 1"),
        ({"src/shop/api/job.rb": "require 'db'\n"}, "job.rb has the target's name"),
    ],
)
def test_what_was_not_seen_is_no_pass(shop, change, said):
    shop.remember("Rule", RULE)
    shop.commit(change)
    result, detail = shop.outcome()
    assert result == "UNKNOWN"
    assert said in detail


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_how_a_file_was_saved_makes_no_difference(shop, encoding):
    shop.remember("Rule", RULE)
    shop.write({VIEWS: "# café\r\nimport os, \\\r\n  shop.db  # né\r\n".encode(encoding)})
    assert shop.outcome() == ("FAIL", f"imported at {VIEWS}:2")


def test_a_result_is_reused_until_something_changes_where_an_import_leads(shop):
    config = '{"compilerOptions": {"paths": {"store": ["%s"]}}}'
    shop.commit(
        {
            "web/app.ts": "import {open} from 'store';\n",
            "tsconfig.json": '{"extends": "./config/base"}',
            "config/base.json": config % "../other",
            "other/index.ts": "export const open = 2;\n",
        }
    )
    shop.remember("Rule", "NO_IMPORT:web/app.ts :: web/lib")
    piece(shop)
    shop.commit({"README.md": "# Later\n"})
    assert piece(shop)["cached"]
    for change, result in [
        ({"other.ts": "export * from './web/lib/db';\n"}, "FAIL"),
        ({"other.ts": None}, "PASS"),
        ({"config/base.json": config % "../web/lib/db"}, "FAIL"),
        ({"config/base.json": "{"}, "UNKNOWN"),
    ]:
        shop.commit(change)
        assert piece(shop)["result"] == result


def test_a_file_is_parsed_once_for_all_rules(shop, monkeypatch):
    shop.remember("Rule", RULE, "NO_IMPORT:src/shop/api :: requests")
    parsed, real = [], masking._masked
    monkeypatch.setattr(masking, "_masked", lambda *it: parsed.append(it[0]) or real(*it))
    shop.verify("--fresh")
    assert parsed
    assert len(parsed) == len(set(parsed))


def test_without_the_extra_it_is_unknown(shop, monkeypatch):
    def missing(grammar):
        raise languages.NoParserError("tree_sitter is not installed")

    shop.remember("Rule", RULE)
    monkeypatch.setattr(masking, "parser_for", missing)
    result, detail = shop.outcome("--fresh")
    assert result == "UNKNOWN"
    assert "reading imports needs dim's `code` extra" in detail


def test_no_import_does_not_pass_over_a_script_without_extension(repo):
    repo.remember("No yaml", "NO_IMPORT:src :: yaml")
    repo.commit({"src/run": "#!/usr/bin/env python3\nimport yaml\n"})
    assert repo.result() == "UNKNOWN"
