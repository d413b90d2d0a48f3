"""The many ways to word a detail, each with one change to the code."""

import re

import pytest
from support.linting import flagged


def drift(repo, text, files, name="AGENTS.md"):
    """Files hold «old¦new». One that becomes empty is deleted."""
    old, new = (
        {p: re.sub(r"(?s)«(.*?)¦(.*?)»", rf"\{n}", c) for p, c in files.items()} for n in (1, 2)
    )
    repo.commit({p: c for p, c in old.items() if c} | {name: text + "\n"})
    repo.commit({p: c or None for p, c in new.items()})
    return [it for it in flagged(repo) if it[1] == "stale"]


def npm(*names):
    entries = ",".join(f'"{it}":"1"' for it in names)
    return {"package.json": '{"dependencies":{«' + entries + "¦»}}"}


def maven(group, artifact, version="1"):
    entry = f"<groupId>{group}</groupId><artifactId>{artifact}</artifactId>"
    entry = f"<dependency>{entry}<version>{version}</version></dependency>"
    entry = entry if "«" in version else f"«{entry}¦»"
    return {"pom.xml": f"<project><dependencies>{entry}</dependencies></project>"}


def py(text):
    return {"pyproject.toml": f'[project]\nname="shop"\n{text}\n'}


SERILOG = '<PackageReference Include="Serilog.AspNetCore" />'
GEN = {"package.json": '{"scripts":{«"gen":"x"¦»}}'}
GONE = {"src/db.ts": "«export const a = 1\n¦»"}
GEMS = {"Gemfile": 'gem "rails"\n«gem "rspec-rails"\ngem "factory_bot_rails"¦»\n'}
BOOT = maven("org.springframework.boot", "spring-boot-starter-parent", "«3.2.1¦4.0.0»")
SERVER = {"shop/__init__.py": "a = 1\n", "shop/server.py": "«app = 1\n¦»"}
CRATES = {
    "Cargo.toml": '[workspace]\nmembers=["crates/*"]\n',
    "crates/old/Cargo.toml": '«[package]\nname="shop-old"\n¦»',
    "crates/a/Cargo.toml": '[package]\nname="a"\n[features]\n«simd=[]¦»\n',
}

MISSES = [
    ("- Never skip `npm run gen`.", GEN),
    ("- Don't forget to run `npm run gen`.", GEN),
    ("- Do not commit without running `npm run gen`.", GEN),
    ("- If tests do not pass, run `npm run gen`.", GEN),
    ("- Do not edit generated files, run `npm run gen` instead.", GEN),
    ("# W\n## Do's and Don'ts\n- Do run `npm run gen`.", GEN),
    ("# W\n## When something goes wrong\n- Run `npm run gen`.", GEN),
    ("- No semicolons, single quotes, enforced by Prettier", npm("prettier")),
    ("- `src/db.ts` tracks deleted rows.", GONE),
    ("- When a column is renamed, update `src/db.ts`.", GONE),
    ("# W\n## Sample data\n- Loaded by `src/db.ts`", GONE),
    ("- Tailwind CSS v3", {"package.json": '{"dependencies":{"tailwindcss":"^«3.4¦4.0».0"}}'}),
    ("- Spring Boot 3.2", BOOT),
    (
        "| Package | Purpose | Version |\n|---|---|---|\n| React | UI | 18.2 |",
        {"package.json": '{"dependencies":{"react":"^«18.2¦19.0».0"}}'},
    ),
    ("- Express server", npm("express")),
    ("- Prisma ORM", npm("@prisma/client")),
    ("- React Query for server state", npm("@tanstack/react-query")),
    ("- Radix UI primitives", npm("@radix-ui/react-dialog")),
    ("- Tests use RSpec", GEMS),
    ("- Fixtures by FactoryBot", GEMS),
    ("- HTTP: Requests", py('dependencies=[«"requests"¦"httpx"»]')),
    ("- `python -m shop.server`", SERVER),
    ("- `uvicorn shop.server:app`", SERVER),
    ("- `cargo test -p shop-old`", CRATES),
    ("- `cargo build --features simd`", CRATES),
    ('- `pip install -e ".[dev]"`', py('[project.optional-dependencies]\n«dev¦all»=["pytest"]')),
    (
        "- `docker compose up worker`",
        {"docker-compose.yml": "services:\n  db:\n    image: x\n«  worker:\n    build: .¦»\n"},
    ),
    ("- `vendor/bin/phpunit`", {"composer.json": '{"require-dev":{«"phpunit/phpunit":"^10"¦»}}'}),
    (
        "- `DefaultTimeout` is 30s",
        {"s.go": "package s\nconst DefaultTimeout = «30¦60» * time.Second\n"},
    ),
    ("- Coverage must be at least 80%", py("[tool.coverage.report]\nfail_under=«80¦90»")),
    ("- 88-character line limit", py("[tool.ruff]\nline-length=«88¦120»")),
    ("- JSON goes over HTTP with axios", npm("axios")),
    ("- Don't edit it by hand: run `npm run gen`.", GEN),
    ("- `src/db.ts` lists the rows that were deleted.", GONE),
    ("- `src/db.ts` holds the TODO list state.", GONE),
    ("- Stack: React, axios and zod", npm("axios", "react")),
    ("- Migrations by Flyway", maven("org.flywaydb", "flyway-core")),
    ("- Inject with Hilt", maven("com.google.dagger", "hilt-android")),
    (
        "- Log with Serilog",
        {"a.csproj": f"<Project><ItemGroup>«{SERILOG}¦»</ItemGroup></Project>"},
    ),
    ("- Call out through the requests library", py('dependencies=[«"requests"¦"httpx"»]')),
    ("- `uv sync --extra dev`", py('[project.optional-dependencies]\n«dev¦all»=["pytest"]')),
    ("- `pytest -m slow`", {"tests/test_a.py": "«@pytest.mark.slow\n¦»def test_a(): ...\n"}),
    ("- `./gradlew :legacy:test`", {"settings.gradle": "include ':app'«, ':legacy'¦»\n"}),
    ("- `pnpm turbo run e2e`", {"turbo.json": '{"tasks":{«"e2e"¦"unit"»:{}}}'}),
    ("- Import from `@/lib/db`", {"package.json": "{}", "src/lib/db.ts": "«let a\n¦»"}),
    (
        "- Log in by `github.com/acme/shop/auth`",
        {"go.mod": "module github.com/acme/shop\n", "auth/a.go": "«package auth\n¦»"},
    ),
    ("- minSdk 24", {"app/build.gradle.kts": "android {\n  minSdk = «24¦26»\n}\n"}),
    ("- Target is ES2020", {"tsconfig.json": '{"compilerOptions":{"target":"«ES2020¦ES2022»"}}'}),
    ("- PHPStan level 6", {"phpstan.neon": "parameters:\n\tlevel: «6¦8»\n"}),
    ("- Built with go1.23", {"go.mod": "module a\ngo «1.23¦1.25»\n"}),
]
TOOLS = {"src/tools/a.py": "a=1\n", "src/tools/b.py": "b=1\n", "src/tools/c.py": "«c=1\n¦»"}
ALARMS = [
    ("- Keep functions in `src/tools/` under 3 arguments", TOOLS),
    ("- Raise `ValueError` for bad input.", {"src/e.py": '«raise ValueError("x")¦pass»\n'}),
    ("- Wrap costly work in `useMemo`.", {"src/k.ts": "const x = «useMemo(() => 1)¦1»\n"}),
    ("- Remove `console.log` before committing.", {"src/k.ts": "«console.log(1)¦let a»\n"}),
    ("- Check spacing, color, and contrast.", npm("color")),
    ("- Keep a clean branch and history.", npm("history")),
    ("- `PAGE_SIZE` must be at least 50", {"src/c.py": "PAGE_SIZE = «50¦100»\n"}),
    (
        "- Generics syntax was added in Python 3.12, so avoid it.",
        py('requires-python=">=3.10"') | {".python-version": "«3.12¦3.13»\n"},
    ),
    ("- Log with `logger.exception`.", {"src/e.py": '«logger.exception("x")¦pass»\n'}),
    ("- Never add Lodash, Moment or Axios.", npm("moment", "axios")),
    (
        "- Target: ES2021",
        {"a.json": '«{"target":"ES2021"}¦»', "b/c.json": '«¦{"a":{"target":"ES2021"}}»'},
    ),
    ("- Prefer fetch over Axios.", npm("axios")),
    ("# W\n## Don'ts\n- Run `npm run gen`.", GEN),
    ("- `src/db.ts` was deleted last year.", GONE),
    (
        "- `DefaultTimeout` is 30s",
        {"s.go": "package s\nconst DefaultTimeout = «30 * time.Second¦time.Second * 30»\n"},
    ),
    (
        "- Import from `@/lib/db`",
        {"package.json": "{}", "src/lib/db.ts": "«let a\n¦»", "src/lib/db/index.ts": "«¦let b\n»"},
    ),
]


@pytest.mark.parametrize(("text", "files"), MISSES, ids=[it[0] for it in MISSES])
def test_drift_is_found(repo, text, files):
    assert drift(repo, text, files)


@pytest.mark.parametrize(("text", "files"), ALARMS, ids=[it[0] for it in ALARMS])
def test_harmless_change_is_not_flagged(repo, text, files):
    assert not drift(repo, text, files)


@pytest.mark.parametrize("line", ["- React 18", "- HTTP goes through axios"])
def test_a_nested_file_speaks_of_its_own_manifest(repo, line):
    files = {
        "web/package.json": '{"dependencies":{"react":"«18.2.0¦19.0.0»"«,"axios":"1"¦»}}',
        "admin/package.json": '{"dependencies":{"react":"18.2.0","axios":"1"}}',
    }
    assert drift(repo, line, files, "web/AGENTS.md")


@pytest.mark.parametrize(
    "line",
    [
        "We migrated off `moment`.",
        "`moment` is banned.",
        "`moment` is not used.",
        "`moment` wurde entfernt.",
    ],
)
def test_a_line_rewritten_with_the_removal_is_not_stale(repo, line):
    repo.commit(
        {"package.json": '{"dependencies":{"moment":"2"}}', "AGENTS.md": "- Dates use `moment`.\n"}
    )
    repo.commit({"package.json": "{}", "AGENTS.md": f"- {line}\n"})
    assert not flagged(repo)


@pytest.mark.parametrize(
    ("text", "files", "wanted"),
    [
        (
            "- `MAX_RETRIES` is 3 and `WORKERS` is 3",
            {"src/c.py": "MAX_RETRIES = «3¦5»\nWORKERS = 3\n"},
            "- `MAX_RETRIES` is 5 and `WORKERS` is 3",
        ),
        (
            "- `MAX_RETRIES`: 3 times on 3 hosts",
            {"src/c.py": "MAX_RETRIES = «3¦5»\n"},
            "- `MAX_RETRIES`: 5 times on 3 hosts",
        ),
        ("- On 3 hosts it retries 3 times", {"src/c.py": "MAX_RETRIES = «3¦5»\n"}, None),
        (
            "We have 3 hosts.\n`TRIES` is 3.",
            {"src/c.py": "TRIES = «3¦5»\n"},
            "We have 3 hosts.\n`TRIES` is 5.",
        ),
        (
            "- `Timeout` is 30s",
            {"s.go": "package s\nconst Timeout = «30¦60» * time.Second\n"},
            "- `Timeout` is 60s",
        ),
        ("- Python 3.9 and 3.10 are supported", py('requires-python=">=«3.9¦3.12»"'), None),
        (
            "| Package | Version |\n|---|---|\n| Zod | 3.22 |",
            {"package.json": '{"dependencies":{"zod":"^«3.22¦4.0».0"}}'},
            "| Package | Version |\n|---|---|\n| Zod | 4.0 |",
        ),
        (
            "- `DEFAULT_MODEL` defaults to `gpt-4o`",
            {"src/c.py": 'DEFAULT_MODEL = "«gpt-4o¦gpt-5»"\n'},
            "- `DEFAULT_MODEL` defaults to `gpt-5`",
        ),
    ],
)
def test_a_fix_changes_only_its_own_words(repo, text, files, wanted):
    drift(repo, text, files)
    repo.dim("lint", "--fix", code=None)
    assert (repo / "AGENTS.md").read_text().strip() == (wanted or text)


def test_fixable_counts_only_what_fix_mends(repo):
    drift(
        repo, "- Требуется Node.js версии 20", {"package.json": '{"engines":{"node":">=«20¦22»"}}'}
    )
    assert repo.json("lint")["summary"]["fixable"] == repo.json("lint", "--fix")["summary"]["fixed"]


def test_a_nested_file_may_name_a_package_beside_its_own(repo):
    files = {
        "web/package.json": '{"dependencies":{«"@shop/chat":"*",¦»"zod":"1"}}',
        "chat/package.json": '{"name":"@shop/chat"}',
        "admin/package.json": '{"dependencies":{"@shop/chat":"*"}}',
    }
    assert not drift(repo, "- `@shop/chat` builds on this.", files, "web/AGENTS.md")


def test_a_row_is_one_finding_when_its_package_goes(repo):
    text = "| Package | Version |\n|---|---|\n| Zod | 1 |"
    assert drift(repo, text, npm("zod")) == [(3, "stale", "Zod")]


def test_each_repeat_of_a_sentence_is_found_once(repo):
    found = drift(repo, "Read `src/db.ts`.\n" * 300, GONE)
    assert [line for line, *_ in found] == list(range(1, 301))
