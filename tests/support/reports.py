"""Reading the page that `dim report` writes."""

import json
from pathlib import Path

from bs4 import BeautifulSoup
from support.rules import CODE, NEW_GO

GUIDE = (
    "# Shop\n\n- We build with Go 1.23.\n- Follow `docs/style.md`.\n"
    "- Never store a price as a float.\n- Never print from the store.\n- Prefer small changes.\n"
)


class Page:
    def __init__(self, repo, *options):
        self.said = repo.json("report", *options, code=0)
        self.file = Path(self.said["file"])
        self.html = self.file.read_text()
        self.soup = BeautifulSoup(self.html, "html.parser")
        self.rows = json.loads(self.soup.find(id="rows").string)

    def texts(self, selector):
        return [" ".join(it.get_text().split()) for it in self.soup.select(selector)]

    @property
    def counts(self):
        return {name: number for name, number in self.said["claims"].items() if number}

    @property
    def healths(self):
        return {it["text"]: it["health"] for it in self.rows}

    @property
    def margin(self):
        """The mark of each line that has one."""
        lines = (it for it in self.soup.select(".line") if it.svg)
        return {int(it["data-line"]): it.svg["class"][1] for it in lines}

    @property
    def trend(self):
        """Each different state in turn: proven, details only, unchecked, outdated, violated."""
        rows = [[int(it.string) for it in row("td")] for row in self.soup.select("tbody tr")][::-1]
        return [row for at, row in enumerate(rows) if not at or row != rows[at - 1]]


def one_of_each(repo):
    """An imported AGENTS.md with a line of each health. Gives the commit that breaks two."""
    repo.commit(CODE | {"AGENTS.md": GUIDE})
    repo.dim("import")
    repo.dim("review", "approve", "all")
    ids = {it["claim"]: it["id"] for it in repo.json("list")["memories"]}
    repo.dim("update", ids["Never store a price as a float."], "-e", "ABSENT:src :: float")
    repo.dim("update", ids["Never print from the store."], "-e", "ABSENT:src/store.py :: print")
    repo.dim("verify")
    broke = repo.commit(NEW_GO | {"src/sale.py": "rate = float(0.9)\n"}, "Start the sale")
    repo.commit({"README.md": "# The shop\n"})
    return broke
