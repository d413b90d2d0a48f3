"""The manual's examples, run as they are written."""

import re
import shlex

import pytest
from support.world import ROOT, Repo

README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
ID = re.compile(r"\b[0-9a-f]{8}\b")
VARYING = re.compile(r"\b[0-9a-f]{8,64}\b|\d{4}-\d\d-\d\d[ T][\d:.]+Z?")


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text())


def having(language):
    pages = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def test_the_first_example_works_when_pasted(tmp_path, home):
    (home / ".gitconfig").unlink()
    empty = tmp_path / "empty"
    empty.mkdir()
    said = Repo(empty).sh(blocks(README, "sh")[0], code=2)
    assert VARYING.sub("…", said) == VARYING.sub("…", blocks(README, "text")[0].strip())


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
    scripts = blocks(page, "sh")[1:] if page == README else blocks(page, "sh")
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
