"""`dim lint --fix` and `--diff`."""

import codecs

import pytest
from support.linting import findings, flagged, outdate
from support.rules import CODE, GO, STYLE

BEFORE = "Café «crème»: Go 1.23.  \n\n*\tVoilà `docs/style.md`, où\ttout est écrit.\n\n\n"


def mended(text):
    return text.replace("1.23", "1.25").replace("style.md", "code.md")


def test_it_says_what_it_fixed_and_exits_for_what_is_left(repo):
    text = f"- {GO}\n- {STYLE}\n- Totals are in `src/monye.py`.\n"
    outdate(repo, text)
    assert repo.dim("lint", "--fix").text == (
        "AGENTS.md:1:17  fixed    Go 1.23 → Go 1.25\n"
        "AGENTS.md:2:24  fixed    docs/style.md → docs/code.md\n"
        "AGENTS.md:3:18  missing  src/monye.py has never existed; did you mean src/money.py?\n"
        "Fixed 2 details.\n"
        "3 statements, 3 with details that dim can check: none stale, 1 missing.\n"
    )
    assert "Fixed" not in repo.dim("lint", "--fix", "--strict", code=3).out
    assert (repo / "AGENTS.md").read_text() == mended(text)
    assert repo.sh("git diff --cached --name-only") == ""


def test_what_has_no_one_right_answer_is_left(repo):
    outdate(repo, f"{GO} The store is `src/store.py`.")
    repo.commit({"src/store.py": None})
    assert "2 stale, 1 fixable with" in repo.dim("lint", code=2).out
    repo.dim("lint", "--fix", code=2)
    assert flagged(repo) == [(1, "stale", "src/store.py")]


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(str.encode, id="UTF-8"),
        pytest.param(lambda text: text.replace("\n", "\r\n").encode(), id="CRLF"),
        pytest.param(lambda text: text.replace("\n", "\r").encode(), id="CR"),
        pytest.param(lambda text: text.replace("\n", "\r\n", 1).encode(), id="mixed line ends"),
        pytest.param(lambda text: text.rstrip().encode(), id="no final newline"),
        pytest.param(lambda text: text.encode("utf-8-sig"), id="BOM"),
        pytest.param(lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"), id="UTF-16 LE"),
        pytest.param(lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"), id="UTF-16 BE"),
        pytest.param(lambda text: text.encode("utf-16-le"), id="UTF-16 without a BOM"),
        pytest.param(lambda text: f"“5 €” {text}".encode("cp1252"), id="Windows-1252"),
        pytest.param(lambda text: b"\x92 " + text.encode(), id="UTF-8 with a stray byte"),
        pytest.param(lambda text: text.encode("utf-8-sig") + b"\x81", id="BOM and a stray byte"),
        pytest.param(lambda text: f"🚀 e\u0301\u2028\x0c {text}".encode(), id="odd characters"),
    ],
)
def test_every_other_byte_stays(repo, saved):
    outdate(repo, saved(BEFORE))
    repo.dim("lint", "--fix")
    assert (repo / "AGENTS.md").read_bytes() == saved(mended(BEFORE))


@pytest.mark.parametrize(
    "text",
    [
        "We build with **Go** _1.23_.",
        "We build with Go `1.23`.",
        "We build with Go\n1.23, and nothing else.",
        "> - We build with\n>   Go 1.23.",
        "Read [docs/style.md](docs/style.md#names) and `./docs/style.md`.",
        "| Tool | Style |\n|---|---|\n| Go 1.23 | `docs/style.md` |",
        "```sh\ncat docs/style.md  # read it\n```",
        "---\ndescription: Rules\n---\n\nWe build with Go 1.23.",
    ],
)
def test_markup_stays(repo, text):
    outdate(repo, text)
    repo.dim("lint", "--fix")
    assert (repo / "AGENTS.md").read_text() == mended(text)


def test_the_same_words_stay_where_they_are_no_finding(repo):
    kept = f"\n\n{STYLE} <!-- dim: ignore -->\n\nWe dropped Go 1.23 on Windows. It costs 1.23.\n"
    outdate(repo, f"{GO} {STYLE}{kept}")
    repo.dim("lint", "--fix")
    assert (repo / "AGENTS.md").read_text() == mended(f"{GO} {STYLE}") + kept


def test_a_relative_link_stays_relative(repo):
    outdate(repo, "Read [the style](../docs/style.md).", "src/AGENTS.md")
    repo.dim("lint", "--fix")
    assert (repo / "src/AGENTS.md").read_text() == "Read [the style](../docs/code.md)."


def test_a_range_of_versions_is_not_rewritten(repo):
    outdate(repo, "We support Go 1.23-1.24.")
    repo.dim("lint", "--fix", code=2)
    assert repo.sh("git status --porcelain") == ""


def test_a_name_that_the_encoding_lacks_is_not_written(repo):
    repo.commit(CODE | {"AGENTS.md": BEFORE.encode("cp1252")})
    repo.sh("git mv docs/style.md docs/стиль.md; git commit -qm Rename")
    repo.dim("lint", "--fix", code=2)
    assert repo.sh("git status --porcelain") == ""


def test_a_link_stays_a_link_and_a_file_keeps_its_mode(repo):
    outdate(repo)
    repo.sh("ln -s AGENTS.md CLAUDE.md; chmod 640 AGENTS.md")
    repo.dim("lint", "CLAUDE.md", "--fix")
    assert (repo / "CLAUDE.md").is_symlink()
    assert (repo / "AGENTS.md").read_text() == mended(GO)
    assert (repo / "AGENTS.md").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("flags", [["--diff"], ["--fix", "--diff"]])
def test_diff_shows_the_change_and_writes_nothing(repo, flags):
    outdate(repo, f"# Shop\n{GO}\n")
    assert repo.dim("lint", *flags, code=2).out == (
        f"--- a/AGENTS.md\n+++ b/AGENTS.md\n@@ -1,2 +1,2 @@\n # Shop\n-{GO}\n+{mended(GO)}\n"
    )
    assert repo.sh("git status --porcelain") == ""


@pytest.mark.parametrize(
    "text",
    [BEFORE, BEFORE.rstrip(), BEFORE.replace("\n", "\r\n")],
    ids=["plain", "no final newline", "CRLF"],
)
def test_git_can_apply_the_diff(repo, text):
    outdate(repo, text)
    repo.sh("dim lint --diff | git apply")
    assert (repo / "AGENTS.md").read_bytes() == mended(text).encode()


def test_a_reference_link_is_placed_and_fixed(repo):
    outdate(repo, "Read [the style][1].\n\n[1]: docs/style.md")
    assert [(it["line"], it["column"]) for it in findings(repo)] == [(3, 6)]
    repo.dim("lint", "--fix")
    assert findings(repo) == []


def test_git_can_apply_the_diff_of_a_file_with_a_bom(repo):
    outdate(repo, f"\ufeff{GO}\n")
    repo.sh("dim lint --diff | git apply")


def test_a_fix_says_that_imported_rules_need_importing_again(repo):
    outdate(repo)
    repo.dim("import")
    repo.dim("review", "approve", "all")
    assert "`dim import` adds the new" in repo.dim("lint", "--fix").err
