"""The manual's examples, run as they are written."""

import re
import shlex

import pytest
from support.world import ROOT, Repo

README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
ID = re.compile(r"\b[0-9a-f]{8}\b")
VARYING = re.compile(r"\b[0-9a-f]{8,64}\b|\d{4}-\d\d-\d\d(?:[ T][\d:.]+Z?)?")
QUOTED_PROJECT = {
    "deploy.yml": "node: 20\nservice:\n  replicas: 3\n  image: shop:1\n  regions: [us, eu]\n"
    "  healthcheck: /up\n",
    "package.json": '{"engines": {"node": ">=20"}, "packageManager": "pnpm@9.1.0", '
    '"scripts": {"dev": "vite"}, "dependencies": {"zod": "^3.22.0", "moment": "2"}}',
    "web/package.json": '{"scripts": {"dev": "vite"}}',
    "go.mod": "module shop\ngo 1.24.7\nrequire github.com/spf13/cobra v1.9.1\n",
    "Dockerfile": "FROM python:3.12-slim\n",
    "Makefile": "check: lint\nlint:\n\truff check\n",
    "src/server.js": "listen(process.env.PORT || 3000);\n",
    "src/retry.py": "TRIES = 3\ndef retry(job, delay=5): RedisClient(environ['DATABASE_URL'])\n",
    "src/cart.py": "class Cart:\n    def total(self, items, currency): ...\n",
    "src/cli.py": "import argparse\nparser = argparse.ArgumentParser()\n"
    "cloud = parser.add_subparsers().add_parser('cloud')\n"
    "cloud.add_subparsers().add_parser('sync').add_argument('--force')\n",
    "src/tools/pay.ts": "export const pay = 1;\n",
    "src/legacy/old.ts": "export const old = 1 as any;\n",
    **{f"packages/{name}/index.ts": "" for name in "abcd"},
}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text())


def having(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def test_the_first_examples_work_when_pasted(tmp_path, home):
    (home / ".gitconfig").unlink()
    empty = tmp_path / "empty"
    empty.mkdir()
    examples = zip(blocks(README, "sh")[:2], blocks(README, "text"), strict=True)
    for folder, (script, shown) in zip((empty, empty / "shop"), examples, strict=True):
        said = Repo(folder).sh(script, code=2)
        assert VARYING.sub("…", said) == VARYING.sub("…", shown.strip())


def test_the_demo_finds_and_fixes_false_statements(home):
    shown = Repo(home).sh(str(ROOT / "scripts/demo.sh"))
    levels = re.findall(r"(?m)^AGENTS\.md:(\d):\d+ +(\w+)", shown)
    assert levels == [("1", "stale"), ("2", "stale"), ("1", "fixed"), ("2", "fixed")]


def test_the_evidence_that_the_manual_quotes(repo):
    repo.commit(QUOTED_PROJECT)
    page = (ROOT / "docs/config-evidence.md").read_text()
    # A form, unlike an example, starts with a placeholder.
    quoted = dict.fromkeys(re.findall(r"`([A-Z]+:(?!\[|OP |path::)[^`]+)`", page))
    for evidence in quoted:
        repo.remember(evidence, evidence)
    repo.sh("dim verify", code=2)
    others = {claim: it for claim, it in repo.statuses().items() if it != "VERIFIED"}
    assert others == {"TASK:yarn install": "STALE", "CLI:shop sync": "STALE"}


@having("console")
def test_transcripts(repo, page):
    repo.sh("git config user.name You; git config user.email you@example.com")
    if page.name == "sync.md":
        repo.sh("git init -q --bare ../hub.git; git remote add origin ../hub.git")
        repo.sh("git push -qu origin main")
    real_ids = {}
    for step in re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]:
        command, _, shown = step.partition("\n")
        said = repo.sh(ID.sub(lambda found: real_ids.get(found[0], found[0]), command), code=None)
        assert VARYING.sub("…", said) == VARYING.sub("…", shown.strip()), command
        if command.startswith("dim remember"):
            real_ids[shown[:8]] = said[:8]


@having("sh")
def test_commands(repo, page):
    repo.commit({"AGENTS.md": "- Always add up prices in `src/money.py`.\n"})
    scripts = blocks(page, "sh")[2:] if page == README else blocks(page, "sh")
    for line in "".join(scripts).splitlines():
        if line.startswith("dim ") or "bash_source" in line:
            repo.sh(f"bash -ec {shlex.quote(line)}")


@having("python")
def test_python(repo, page):
    for code in blocks(page, "python"):
        assert repo.sh("python -", stdin=code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, heading in re.findall(r"\]\(([\w./-]+\.md)?(?:#([\w-]+))?\)", page.read_text()):
        linked = (page.parent / (target or page.name)).read_text()
        headings = re.findall(r"(?m)^#+ (.*)", linked.replace("`", ""))
        assert not heading or heading in [title.lower().replace(" ", "-") for title in headings]
