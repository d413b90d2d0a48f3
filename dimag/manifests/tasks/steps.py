"""What a task does, as far as its definition and those of the tasks that it calls tell."""

import re

from dimag.manifests.tasks.search import TaskSearch

_TOKEN = re.compile(r"[\w:.-]+")
_HANDS_OVER = re.compile(
    r"\.(?:sh|py|[cm]?[jt]s|rb|ps1)\b|(?:^| )[@-]?(?:\./|(?:scripts?|hack|bin)/|[$]|\{\{)\S"
    r"|\b(?:turbo|nx|lerna|tox|nox|pre-commit|run-[sp]|npm-run-all|cd|docker)\b"
    r"|(?<!\S)(?:-r|-C|--filter|--recursive|--workspaces?|--prefix)\b"
)


def steps_of(search: TaskSearch) -> str:
    """The words of the task that was found, and of each task that those name."""
    waiting, seen, words = [search.task], {search.name}, list[str]()
    while waiting:
        if task := waiting.pop():
            words += task.words
            called = {it for it in _TOKEN.findall(" ".join(task.words)) if it not in seen}
            seen |= called
            waiting += map(search.tasks.get, sorted(called))
    return " ".join(words)


def has_step(steps: str, word: str, search: TaskSearch) -> bool:
    """`test-unit` is the step `test` if it is a task, and not if it is a folder to be linted."""
    if search.tasks.get(word):
        steps = " ".join(it for it in _TOKEN.findall(steps) if it == word or search.tasks.get(it))
    named = re.compile(rf"(?i)(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])")
    return named.search(steps) is not None


def hands_over(steps: str) -> bool:
    """Whether a script, a variable or another runner may do things that cannot be seen here."""
    return not steps or bool(_HANDS_OVER.search(steps))
