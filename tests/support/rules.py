"""A shop whose AGENTS.md has been imported."""

GO = "We build with Go 1.23."
STYLE = "Follow the style in `docs/style.md`."
FLOATS = "Never store a price as a float."
GUIDE = f"# AGENTS.md\n\n{GO}\n\n## Money\n\n- {FLOATS}\n- {STYLE}\n"
CODE = {"go.mod": "module shop\n\ngo 1.23\n", "docs/style.md": "Be brief.\n"}
NEW_GO = {"go.mod": "module shop\n\ngo 1.25\n"}


def adopt(repo, files=None, *named):
    """Commit some files, import them and approve it all. Gives the ids by claim."""
    repo.commit(CODE | (files or {"AGENTS.md": GUIDE}))
    repo.dim("import", *named)
    repo.dim("review", "approve", "all")
    return {memory["claim"]: memory["id"] for memory in repo.json("list")["memories"]}


def applying(repo):
    """The claims that apply here, each with its place."""
    return {it["claim"]: it["place"] for it in repo.json("verify")["memories"] if it["applies"]}


def edit(repo, old, new, file="AGENTS.md"):
    text = (repo / file).read_text()
    assert old in text
    return repo.commit({file: text.replace(old, new)})
