"""The instructions by which an agent writes evidence."""

from pathlib import Path

_OURS = "<!-- Written by `dim setup`"


def text() -> str:
    return Path(__file__).with_name("SKILL.md").read_text(encoding="utf-8")


def as_prompt() -> str:
    return text().partition("-->\n")[2].strip()


def is_ours(content: str) -> bool:
    return _OURS in content
