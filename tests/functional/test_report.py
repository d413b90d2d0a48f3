"""What `dim report` says, and what it leaves alone."""

import re
import time

import pytest
from support.reports import GUIDE, Page, one_of_each
from support.rules import CODE, GO, NEW_GO, adopt, edit
from support.world import Repo

from dimag import Project
from dimag.report import culprits

TOKEN = "ghp_" + "aB3" * 12


def test_it_works_from_lint_alone(repo):
    repo.commit(CODE | {"AGENTS.md": GUIDE})
    broke = repo.commit(NEW_GO, "Upgrade Go")
    said = repo.dim("report").out
    assert said == (
        "5 claims: 1 details-only, 3 unchecked, 1 outdated.\n"
        f"Wrote {repo.path}/.git/dimag/report.html\n"
    )
    page = Page(repo)
    assert page.margin == {3: "outdated", 4: "details-only"} | dict.fromkeys((5, 6, 7), "unchecked")
    assert page.texts("mark.stale") == ["Go 1.23"]
    assert page.texts(".problem .culprit")[0].startswith(f"Broken by {broke[:8]} Upgrade Go Ada")
    assert page.texts(".problem .command code") == ["dim lint --fix AGENTS.md"]
    assert (repo.refs(), repo.sh("git status --porcelain")) == ("", "")


def test_a_line_that_is_a_memory_counts_once(repo):
    broke = one_of_each(repo)
    page = Page(repo)
    assert set(page.said["claims"].values()) == {1}
    assert page.margin == {
        3: "outdated",
        4: "details-only",
        5: "violated",
        6: "proven",
        7: "unchecked",
    }
    assert page.texts(".problem h4") == [
        "Never store a price as a float.",
        "We build with Go 1.23.",
    ]
    violated = page.texts(".problem")[0]
    assert "src/sale.py:1 rate = float(0.9)" in violated
    assert f"Broken by {broke[:8]} Start the sale" in violated
    assert "+rate = float(0.9)" in violated
    why, fix = page.texts(".problem .command code")
    assert f"Broken by {broke[:8]}" in repo.sh(why)
    assert "Fixed 1 detail." in repo.sh(fix, code=2)


def test_it_changes_no_ref_and_no_status(repo):
    one_of_each(repo)
    refs, statuses = repo.refs(), repo.statuses()
    assert Page(repo).counts["violated"] == 1
    assert (repo.refs(), repo.statuses()) == (refs, statuses)
    assert repo.dim("verify", "-q", code=2).out.count("VERIFIED → STALE") == 2
    assert repo.refs() != refs


def test_the_statements_of_one_line_keep_their_own_health(repo):
    filler = " ".join(
        f"Rule number {it} says to keep every change small and plain." for it in "abcdefghij"
    )
    adopt(repo, {"AGENTS.md": f"Follow `docs/style.md`. {filler} We build with Go 1.23.\n"})
    repo.commit(NEW_GO)
    page = Page(repo)
    assert all("id" in it and "file" in it for it in page.rows)
    assert [text[-8:] for text, it in page.healths.items() if it == "outdated"] == ["Go 1.23."]
    assert len(page.rows) > 1
    assert page.margin == {1: "outdated"}


def test_a_stale_line_needs_attention_though_its_memory_is_refuted(repo):
    repo.dim("refute", adopt(repo)[GO], "--reason", "Upgraded")
    assert Page(repo).margin[3] == "refuted"
    repo.commit(NEW_GO)
    page = Page(repo)
    assert (page.margin[3], page.counts["outdated"]) == ("outdated", 1)
    assert page.texts(".problem .command code") == ["dim lint --fix AGENTS.md"]


def test_a_copy_of_a_rule_in_another_file_stands_as_its_memory_does(repo):
    rule = "Never use floats in `src/money.py`."
    (memory,) = adopt(repo, dict.fromkeys(("AGENTS.md", "CLAUDE.md"), f"{rule}\n")).values()
    repo.dim("update", memory, "-e", "ABSENT:src :: float")
    repo.commit({"src/money.py": "float\n", "web/AGENTS.md": f"{rule}\n"})
    page = Page(repo)
    assert page.texts(".margin") == ["Violated:", "Violated:", "Details only:"]
    assert (page.counts, page.said["attention"]) == ({"violated": 1, "details_only": 1}, 1)


def test_a_stale_cell_of_a_table_is_told_once(repo):
    adopt(repo, {"AGENTS.md": "| Tool | Version |\n|---|---|\n| Go | 1.23 |\n"})
    repo.commit(NEW_GO)
    assert Page(repo).texts(".problem .subject") == ["version 1.23"]


def test_only_a_machine_check_proves(repo):
    repo.remember("Vouched", "HUMAN_ATTESTED:Ada")
    repo.remember("Slow", "TEST_RESULT:true")
    repo.dim("refute", repo.remember("Wrong", "PATH_EXISTS:src"), "--reason", "No longer")
    page = Page(repo)
    assert page.healths == {"Vouched": "unchecked", "Slow": "unchecked", "Wrong": "refuted"}
    assert page.counts == {"unchecked": 2}
    assert "--deep" in page.said["notes"][0]
    assert Page(repo, "--deep").healths["Slow"] == "proven"
    repo.dim("verify", "--deep")
    page = Page(repo)
    assert (page.healths["Slow"], page.said["notes"]) == ("proven", [])


def test_a_failed_deep_check_needs_attention_without_running_again(repo):
    repo.remember("Tested", "TEST_RESULT:echo >> ../runs; test ! -e bug")
    repo.dim("verify", "--deep")
    broke = repo.commit({"bug": ""})
    repo.dim("verify", "--deep", code=2)
    assert f"First seen failing at {broke[:8]}" in Page(repo).texts(".problem")[0]
    assert (repo / "../runs").read_text() == "\n\n"


def test_no_command_runs_unapproved_but_what_ci_has_just_run_counts(team):
    ann, bob = team
    ann.remember("Claim", "STATIC_CHECK:echo >> ../runs")
    (bob / "../trust.yml").write_text(ann.dim("trust", "export").out)
    ann.dim("sync")
    bob.dim("sync")
    (bob / "../runs").unlink(missing_ok=True)
    assert Page(bob).counts == {"unchecked": 1}
    assert not (bob / "../runs").exists()
    assert Page(bob, "--trust-file", "../trust.yml").counts == {"proven": 1}
    bob.dim("verify", "--trust-file", "../trust.yml")
    assert Page(bob).counts == {"proven": 1}
    bob.write({"README.md": "Edited\n"})
    assert Page(bob).counts == {"unchecked": 1}


def test_a_branch_that_has_not_landed_turns_nothing_red(repo, days_pass):
    repo.remember("No floats", "ABSENT:src :: float")
    repo.dim("verify")
    days_pass(1)
    repo.sh("git switch -qc sale")
    repo.commit({"src/sale.py": "float\n"})
    repo.remember("There is a sale", "PATH_EXISTS:src/sale.py")
    repo.dim("verify", code=2)
    repo.sh("git switch -q main")
    days_pass(2)
    page = Page(repo)
    assert page.healths == {"No floats": "proven", "There is a sale": "elsewhere"}
    assert (page.said["attention"], page.trend) == (0, [[1, 0, 0, 0, 0]])
    assert [it["branch"] for it in page.rows] == [["main"], ["sale"]]


def test_the_chart_follows_edits_failures_and_forgetting(team, days_pass):
    ann, bob = team

    def end_the_day():
        ann.dim("verify", code=None)
        days_pass(1)

    memory, other = ann.remember("There is a total"), ann.remember("Soon forgotten")
    end_the_day()
    ann.dim("update", memory, "-e", "CONTAINS:src/money.py :: total")
    end_the_day()
    ann.commit({"src/money.py": "def add(): ...\n"})
    ann.sh("git push -q")
    end_the_day()
    ann.dim("update", memory, "--remove-evidence", 1, "-e", "CONTAINS:src/money.py :: add")
    ann.dim("forget", other)
    end_the_day()
    ann.dim("sync")
    bob.sh("git pull -q")
    page = Page(bob)
    assert page.trend == [[0, 0, 2, 0, 0], [1, 0, 1, 0, 0], [0, 0, 1, 1, 0], [1, 0, 0, 0, 0]]
    assert "the proven rose from 0 to 1, and the false stayed at 0." in page.texts(".panel p")[0]
    told = [it["what"] for it in bob.json("history", memory)["events"]]
    assert sorted(it[2] for it in page.rows[0]["events"]) == sorted(told)


def test_a_line_that_was_mended_stays_false_in_the_past(repo, days_pass, monkeypatch):
    adopt(repo, {"AGENTS.md": "We build with Go 1.23.\n"})
    repo.commit(NEW_GO)
    repo.dim("verify", code=2)
    days_pass(2)
    monkeypatch.setenv("GIT_AUTHOR_DATE", f"@{time.time():.0f}")
    edit(repo, "1.23", "1.25")
    days_pass(2)
    page = Page(repo)
    assert page.trend == [[0, 0, 0, 1, 0], [0, 0, 0, 0, 0]]
    assert page.counts == {"details_only": 1}


def test_a_shallow_clone_says_what_it_cannot_know(repo, tmp_path):
    repo.remember("No floats", "ABSENT:src :: float")
    repo.commit({"src/sale.py": "float\n"})
    clone = Repo.clone(repo.path, tmp_path / "shallow", "--depth 1")
    clone.dim("init")
    page = Page(clone)
    assert page.texts(".culprit") == ["It already fails where this shallow clone's history starts."]
    assert page.said["notes"][0].startswith("the chart misses failures")


def test_a_clone_without_old_trees_is_linted_and_fetches_none(repo, tmp_path):
    repo.commit(CODE | {"AGENTS.md": GUIDE})
    repo.commit(NEW_GO)
    repo.sh("git config uploadpack.allowFilter true")
    clone = Repo.clone(repo.path, tmp_path / "treeless", "--filter=tree:0")
    clone.write({"docs/style.md": None})
    packs = clone.sh("ls .git/objects/pack")
    page = Page(clone)
    assert (page.margin[3], page.margin[4]) == ("missing", "outdated")
    assert "partial" in page.said["notes"][0]
    assert "1 stale" in clone.dim("lint", code=2).out
    assert clone.sh("ls .git/objects/pack") == packs


def test_the_map_shows_busy_folders_that_have_no_claims(repo):
    repo.remember("No floats", "ABSENT:src/*.py :: float")
    for number in range(3):
        repo.commit({f"{it}/a": str(number) for it in ("web/cart", "vendor/x", "src", "gone")})
    repo.commit({"gone/a": None, "calm/a": ""})
    page = Page(repo)
    assert page.texts("a.tile") == ["src/ 1 claim · 4 commits 1 Proven,"]
    assert page.texts(".bare .path") == ["web/"]


def test_a_commit_dated_in_milliseconds_is_still_named(repo, monkeypatch):
    monkeypatch.setenv("GIT_AUTHOR_DATE", "@1800000000000 +0000")
    broke = one_of_each(repo)
    assert Page(repo).texts(".problem .culprit code") == [broke[:8]] * 2
    assert broke[:8] in repo.dim("lint", code=2).out


def test_an_uncommitted_edit_is_named_as_the_cause(repo):
    repo.remember("No floats", "ABSENT:src :: float")
    repo.write({"src/money.py": "float\n"})
    assert Page(repo).texts(".culprit") == ["Broken by an uncommitted edit."]


def test_with_no_time_to_bisect_it_goes_by_the_shared_history(repo, monkeypatch):
    monkeypatch.setattr(culprits, "SECONDS", -1)
    one_of_each(repo)
    assert Page(repo).texts(".culprit")[0] == "The commit that broke it is not known yet."
    repo.dim("verify", code=2)
    head = repo.sh("git rev-parse HEAD")
    assert Page(repo).texts(".culprit")[0].startswith(f"First seen failing at {head[:8]}")


@pytest.mark.parametrize(
    "command", ["cat ../private; exit 1", "$(cat ../private)", "! cat ../private"]
)
def test_what_a_command_prints_is_left_out_unless_asked_for(repo, command):
    repo.write({"../private": "hush-hush\n"})
    repo.remember("Claim", f"STATIC_CHECK:{command}")
    repo.dim("verify", code=None)
    assert "hush-hush" not in Page(repo).html
    assert "hush-hush" in Page(repo, "--with-output").html


def test_it_gives_away_no_credential_address_or_folder(repo):
    repo.remember("No tokens", "ABSENT:src :: ghp_")
    repo.remember("None by grep", "STATIC_CHECK:! grep -rn ghp_ src")
    repo.dim("verify")
    repo.commit({"src/keys.py": f"KEY = '{TOKEN}'\n"})
    page = Page(repo, "--with-output")
    assert "seems to hold a GitHub token" in page.texts(".problem")[0]
    assert [it for it in (TOKEN, "ada@example.com", str(repo.path)) if it in page.html] == []


def test_a_credential_in_an_instruction_file_or_a_commit_is_left_out(repo):
    body = "MIIEvQIBADANBgkqhkiG9w0B"
    key = f"```\n-----BEGIN PRIVATE KEY-----\n{body}\n-----END PRIVATE KEY-----\n```\n"
    guide = f"Send `{TOKEN}` from `src/money.py`.\n\n{key}\n{GO}\n"
    repo.commit(CODE | {"AGENTS.md": guide, "src/keys.py": f"{TOKEN} = 1\n"})
    repo.commit(NEW_GO, f"Use {TOKEN}")
    page = Page(repo)
    assert [it for it in (TOKEN, body) if it in page.html] == []
    assert page.texts(".text")[0] == "(left out, as it seems to hold a GitHub token)"
    assert (page.margin[1], page.texts("mark")) == ("details-only", ["Go 1.23"])


def test_an_imported_file_that_git_ignores_is_left_out(repo):
    repo.commit({"CLAUDE.md": "Be brief.\n\n@mine.md\n@new.md\n", ".gitignore": "mine.md\n"})
    repo.write({"mine.md": "Keep it hush-hush.\n", "new.md": "Be kind.\n"})
    page = Page(repo)
    assert (page.texts(".file h3"), "hush-hush" in page.html) == (["CLAUDE.md", "new.md"], False)
    assert page.said["notes"] == ["as git ignores mine.md, it was left out; `dim lint` checks it"]


def test_a_purge_removes_the_page_of_every_worktree(repo):
    memory = repo.remember("A secret")
    repo.sh("git worktree add -q --detach ../other")
    files = {Page(it).file for it in (repo, Repo(repo / "../other"))}
    Project(repo.path).purge(memory)
    assert [it.exists() for it in files] == [False, False]


def test_the_page_names_nothing_outside_itself(repo):
    one_of_each(repo)
    page = Page(repo)
    assert "default-src 'none'" in page.soup.select_one("[http-equiv]")["content"]
    assert not page.soup.select("[src], [style]")
    assert {it["href"][0] for it in page.soup.select(":not(link)[href]")} == {"#"}
    assert not re.search(r"https?:|@import|url\((?!#)", page.html)


def test_unseen_characters_are_spelt_out(repo):
    repo.commit({"AGENTS.md": "- Keep \u202eit plain \x1b[2J, in a\\b.\n", "a\udcff/b": "x"})
    page = Page(repo)
    assert page.texts(".text") == [r"- Keep \u202eit plain \x1b[2J, in a\b."]
    assert list(page.healths) == [r"Keep \u202eit plain \x1b[2J, in a\b."]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
    ],
    ids=["crlf", "cr", "bom", "utf-16", "unended"],
)
def test_a_file_is_shown_the_same_however_it_was_saved(repo, save):
    repo.commit(CODE | {"AGENTS.md": save(GUIDE)})
    repo.commit(NEW_GO)
    page = Page(repo)
    assert (page.texts(".text"), page.texts("mark.stale")) == (GUIDE.splitlines(), ["Go 1.23"])


def test_an_empty_repository_gets_next_steps(tmp_path):
    repo = Repo.create(tmp_path / "new")
    page = Page(repo)
    assert (page.counts, page.texts("#overview h2")) == ({}, ["No claims yet"])
    assert page.texts("#overview .command code")[0] == "dim lint"


def test_the_file_is_named_from_the_current_folder(repo):
    assert repo.sh("cd src; dim report -o out/page.html").endswith("Wrote out/page.html")
    assert (repo / "src/out/page.html").read_text().startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("file", "why"),
    [
        ("src", "is a folder"),
        ("README.md", "is no HTML file"),
        ("README.md/page.html", "cannot write"),
        ("../pipe", "not a regular file"),
        ("-", "name a file"),
    ],
)
def test_a_bad_target_is_refused_and_loses_nothing(repo, file, why):
    repo.sh("mkfifo ../pipe")
    assert why in repo.dim("report", "-o", file, code=1).err
    assert repo.sh("git status --porcelain") == ""


def test_open_hands_the_file_to_the_browser(repo):
    repo.write({"../browser": '#!/bin/sh\necho "$1" > "$0.asked"\n'})
    repo.sh("BROWSER=../browser dim report --open -o '../a b.html'")
    assert (repo / "../browser.asked").read_text().endswith("/a%20b.html\n")


def test_the_same_words_under_another_lead_are_no_copy(repo):
    (memory,) = adopt(repo, {"AGENTS.md": "Never:\n\n- store a price as a float\n"}).values()
    repo.dim("update", memory, "-e", "ABSENT:src :: float")
    repo.commit({"CLAUDE.md": "Always:\n\n- store a price as a float\n"})
    assert Page(repo).counts == {"proven": 1, "unchecked": 1}


def test_a_link_that_names_its_path_twice_is_one_problem(repo):
    repo.commit(CODE | {"AGENTS.md": "Follow [docs/style.md](docs/style.md).\n"})
    repo.commit({"docs/style.md": None})
    assert Page(repo).texts(".problem .subject") == ["path docs/style.md"]


def test_the_page_says_which_file_could_not_be_read(repo):
    repo.commit({"AGENTS.md": "Use \0 tabs, and never spaces.\n"})
    assert Page(repo).texts(".notes li") == [
        "AGENTS.md is not text, so it was left out. Save the file as UTF-8."
    ]
