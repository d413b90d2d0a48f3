"""Lines that stay true: no fix rewrites them, and neither lint nor verify calls them stale."""

import pytest
from support.linting import findings

PACKAGE = '{"name": "x", "dependencies": {%s}}\n'
RUST = "const TTL: Duration = Duration::from_secs(%s);\n"
GO_TIME = "package a\nconst DefaultTimeout = 30 * time.Second\n"
GO_TTL = "package a\nconst TTL = %s\n"
GO = "module a\n\ngo %s\n"
RUFF = "[tool.ruff]\nline-length = %d\n"
NUGET = '<Project><ItemGroup><PackageReference Include="%s" Version="%s"/></ItemGroup></Project>'
DB, WEB = "services:\n  db:\n    image: pg\n", "services:\n  web:\n    image: x\n"


def cases(**named):
    return pytest.mark.parametrize(("text", "before", "after"), named.values(), ids=named)


def one(path, before, after):
    return {path: before}, {path: after}


def moved(old, new, content, **others):
    return {old: content, **others}, {old: None, new: content}


@cases(
    product=("`TTL` is 300 seconds.", *one("a.rs", RUST % "300", RUST % "5 * 60")),
    other_number=(
        "Our 100 tenants share `PAGE_SIZE`.",
        *one("a.py", "PAGE_SIZE = 100\n", "PAGE_SIZE = 50\n"),
    ),
    commit_messages=(
        "Wrap commit message lines at 100 characters.",
        *one("pyproject.toml", RUFF % 100, RUFF % 120),
    ),
    commit_heading=(
        "## Commit messages\n\nKeep to a line length of 100.",
        *one("pyproject.toml", RUFF % 100, RUFF % 120),
    ),
    other_unit=(
        "`TTL` is 60s.",
        *one("a.go", GO_TTL % "60 * time.Second", GO_TTL % "1 * time.Minute"),
    ),
    sum=(
        "`TTL` is 90s.",
        *one("a.py", "TTL = timedelta(seconds=90)\n", "TTL = timedelta(seconds=30, minutes=1)\n"),
    ),
    count_in_brackets=(
        "Validate with Zod (3 schemas).",
        *one("package.json", PACKAGE % '"zod": "^3.1.0"', PACKAGE % '"zod": "^4.0.0"'),
    ),
    since_column=(
        "| Feature | Needs | Since version |\n|---|---|---|\n| iterators | Go | 1.23 |",
        *one("go.mod", GO % "1.23", GO % "1.25"),
    ),
    count_cell=(
        "| Library | Used for |\n|---|---|\n| Zod | 3 schemas |",
        *one("package.json", PACKAGE % '"zod": "^3.1.0"', PACKAGE % '"zod": "^4.0.0"'),
    ),
    rspec=(
        "Tests use RSpec 3.",
        *one("Gemfile", 'gem "rspec", "~> 3.13"\n', 'gem "rspec-rails", "~> 7.0"\n'),
    ),
    serilog=(
        "We log with Serilog 4.",
        *one("a.csproj", NUGET % ("Serilog", "4.0.0"), NUGET % ("Serilog.AspNetCore", "9.0.0")),
    ),
)
def test_fix_leaves_true_text(repo, text, before, after):
    repo.commit({"AGENTS.md": text + "\n", **before})
    repo.commit(after)
    repo.dim("lint", "--fix", code=0)
    assert (repo / "AGENTS.md").read_text() == text + "\n"


MOMENT = one("package.json", PACKAGE % '"moment": "1"', PACKAGE % "")


@cases(
    rewrapped_duration=(
        "`TIMEOUT` is 30 seconds.",
        *one(
            "a.py",
            "TIMEOUT = timedelta(seconds=30)\n",
            "TIMEOUT = timedelta(\n    seconds=30,\n)\n",
        ),
    ),
    marker_moved=(
        "Run `pytest -m slow`.",
        *moved(
            "tests/test_a.py",
            "integration/test_a.py",
            "@pytest.mark.slow\ndef test_a(): pass\n",
            **{"tests/test_b.py": "x = 1\n"},
        ),
    ),
    because=("Avoid `moment` because `moment` is large.", *MOMENT),
    next_sentence=("Do not use Moment. Moment is large.", *MOMENT),
    title_without=("## Never use without approval\n\n- `moment`", *MOMENT),
    title_bad=("## Known bad dependencies\n\n- `moment`", *MOMENT),
)
def test_no_false_stale(repo, text, before, after):
    repo.commit({"AGENTS.md": text + "\n", **before})
    repo.commit(after)
    repo.dim("lint", code=0)


@cases(
    alias=(
        "Import from `@/lib/db`.",
        *moved("src/lib/db.js", "src/lib/db.ts", "export const db = 1\n", **{"package.json": "{}"}),
    ),
    src_layout=(
        "Run `uvicorn app.main:app`.",
        *moved("app/main.py", "src/app/main.py", "app = 1\n"),
    ),
    turbo=(
        "Run `turbo run build`.",
        *one("turbo.json", '{"pipeline": {"build": {}}}', '{"tasks": {"build": {}}}'),
    ),
    poetry=(
        "Run `poetry install --with dev`.",
        *one(
            "pyproject.toml",
            '[tool.poetry.group.dev.dependencies]\npytest = "*"\n',
            '[dependency-groups]\ndev = ["pytest"]\n',
        ),
    ),
    compose=(
        "Run `docker compose up db`.",
        {"compose.yaml": DB},
        {"compose.yaml": "include:\n  - compose.db.yaml\n" + WEB, "compose.db.yaml": DB},
    ),
    duration=(
        "`DefaultTimeout` is 30s.",
        {"a.go": GO_TIME},
        {"a.go": "package a\n", "b.go": GO_TIME},
    ),
    namesake_folder=(
        "Pass `dry-run` as the mode.",
        {"src/a.js": 'mode("dry-run")\n', "docs/dry-run/a.txt": "x\n"},
        {"docs/dry-run/a.txt": None},
    ),
)
def test_verify_agrees_with_lint(repo, text, before, after):
    repo.commit({"AGENTS.md": text + "\n", **before})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    repo.commit(after)
    repo.dim("lint", code=0)
    repo.dim("verify", code=0)


def test_verify_agrees_with_lint_on_a_hoisted_dependency(repo):
    both, vitest, react = '"vitest": "1", "react": "18"', '"vitest": "1"', '"react": "18"'
    files = {"package.json": PACKAGE % "", "web/package.json": PACKAGE % both}
    repo.commit({"web/AGENTS.md": "Tests use Vitest.\n", **files})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    repo.commit({"package.json": PACKAGE % vitest, "web/package.json": PACKAGE % react})
    repo.dim("lint", code=0)
    repo.dim("verify", code=0)


@pytest.mark.parametrize(
    "text",
    ["Our 100 tenants share `PAGE_SIZE`, which is %d.", "`PAGE_SIZE` is %d for our 100 tenants."],
)
def test_only_the_number_that_is_said_of_a_name_is_fixed(repo, text):
    repo.commit({"AGENTS.md": text % 100, "a.py": "PAGE_SIZE = 100\n"})
    repo.commit({"a.py": "PAGE_SIZE = 50\n"})
    repo.dim("lint", "--fix")
    assert (repo / "AGENTS.md").read_text() == text % 50


def test_a_key_that_is_only_implied_gets_no_fix(repo):
    repo.commit({"AGENTS.md": "Wrap lines at 100 characters.", "pyproject.toml": RUFF % 100})
    repo.commit({"pyproject.toml": RUFF % 120})
    assert [(it["level"], it["fix"]) for it in findings(repo)] == [("stale", None)]


@cases(
    alias=(
        "Import from `@/lib/db`.",
        *moved("lib/db.js", "old/lib/db.js", "x", **{"package.json": "{}"}),
    ),
    module=("Run `uvicorn app.main:app`.", *moved("app/main.py", "app/web.py", "app = 1\n")),
    service=("Run `docker compose up db`.", *one("compose.yaml", DB, WEB)),
    wrapped=(
        "`TTL` is 30s.",
        *one("a.py", "TTL = timedelta(seconds=30)\n", "TTL = timedelta(\n    minutes=1,\n)\n"),
    ),
    both_gone=(
        "Pass `dry-run` as the mode.",
        {"src/a.js": 'mode("dry-run")\n', "docs/dry-run/a.txt": "x\n"},
        {"src/a.js": "", "docs/dry-run/a.txt": None},
    ),
)
def test_loose_evidence_still_fails_and_no_import_heals_it(repo, text, before, after):
    repo.commit({"AGENTS.md": text + "\n", **before})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    repo.commit(after)
    repo.dim("lint", code=2)
    repo.dim("import")
    repo.dim("verify", code=2)


def test_importing_again_replaces_evidence_that_fails_while_its_detail_holds(repo):
    repo.commit({"web/AGENTS.md": "Follow `docs/ui.md` closely.\n", "web/docs/ui.md": "x\n"})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    for old, new in (("web/docs/ui.md", "docs/ui.md"), ("docs/ui.md", "web/docs/ui.md")):
        repo.commit({old: None, new: "x\n"})
        repo.dim("lint", code=0)
        repo.dim("verify", code=2)
        assert [repo.json("import")["extended"] for _ in range(2)] == [1, 0]
        repo.dim("verify", code=0)
