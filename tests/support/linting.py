"""What `dim lint` finds, in few words."""

from support.rules import CODE, GO, NEW_GO


def findings(repo, *args):
    return repo.json("lint", *args)["findings"]


def flagged(repo, *args):
    """The line, level and text of each finding."""
    return [(it["line"], it["level"], it["text"]) for it in findings(repo, *args)]


def outdate(repo, text=GO, name="AGENTS.md"):
    """Commit a file, then upgrade Go and rename docs/style.md. Gives the commit that did."""
    repo.commit(CODE | {name: text})
    return repo.commit(NEW_GO | {"docs/style.md": None, "docs/code.md": CODE["docs/style.md"]})
