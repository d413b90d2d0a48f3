"""The manual's examples, run as they are written."""

import re
import shlex

import pytest
from support.world import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
ID = re.compile(r"\b[0-9a-f]{8}\b")
VARYING = re.compile(r"\b[0-9a-f]{8,64}\b|\d{4}-\d\d-\d\d[ T][\d:.]+Z?")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text())


def having(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@having("console")
def test_transcripts(repo, page):
    if page.name == "README.md":
        repo.sh("git switch -qc discounts")
        repo.commit({"src/discount.py": "RATE = float(0.9)\n"})
        repo.sh("git switch -q main; dim init")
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
    for line in "".join(blocks(page, "sh")).splitlines():
        if line.startswith("dim ") or "bash_source" in line:
            repo.sh(f"bash -ec {shlex.quote(line)}")


@having("python")
def test_python(repo, page):
    for code in blocks(page, "python"):
        assert repo.sh("python -", stdin=code)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, heading in re.findall(r"\]\(([\w./-]+\.md)(?:#([\w-]+))?\)", page.read_text()):
        headings = re.findall(r"(?m)^#+ (.*)", (page.parent / target).read_text())
        assert not heading or heading in [title.lower().replace(" ", "-") for title in headings]
