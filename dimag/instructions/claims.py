"""A rule's wording as a claim, and the text that identifies it."""

import re
import unicodedata

from dimag.instructions import prose
from dimag.instructions.rules import Rule
from dimag.model.words import words

# A heading made of these alone says nothing about its rules.
_FILLER = frozenset(
    "a about additional agent agents ai and best claude code codebase coding common context "
    "contributor conventions copilot core critical dev development for gemini general guidance "
    "guide guidelines important information instructions introduction key md misc miscellaneous "
    "notes of other overview patterns practices principles project quick reference repo "
    "repository rules summary the this tips to".split()
)
_LEAD_SIZE = 120
_SELF_CONTAINED_WORDS = 8


def claim(rule: Rule, *, is_decision: bool) -> str:
    context = [_brief(lead) for lead in rule.leads[-2:]]
    if sum(map(len, context)) > _LEAD_SIZE:
        context = context[-1:]
    if is_decision and rule.headings:
        context.insert(0, rule.headings[0])
    elif sum(map(len, context)) < _LEAD_SIZE // 2:
        context = _heading(rule) + context
    return f"{' / '.join(context)} — {rule.text}" if context else rule.text


def identity(text: str) -> str:
    """The same after rewrapping, or a change of case, emphasis or final punctuation."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().replace("`", "").split()).rstrip(
        ".;:!"
    )


def is_self_contained(rule: Rule) -> bool:
    """Whether a repeat of it under another heading says the same thing."""
    return not rule.leads and len(rule.text.split()) >= _SELF_CONTAINED_WORDS


def _heading(rule: Rule) -> list[str]:
    """The nearest heading that tells something, unless the rule says as much."""
    said = set(words(prose.without_spans(" ".join((rule.text, *rule.leads)))))
    for depth, title in reversed(list(enumerate(rule.headings))):
        is_title = depth == 0 and (
            len(rule.headings) > 1 or re.search(r"(?i)guide|instructions|\.md\b", title)
        )
        if (telling := set(words(title)) - _FILLER) and not is_title:
            is_ban = re.search(r"(?i)\b(?:never|not|don.?ts?|avoid)\b", title)
            return [] if telling <= said and not is_ban else [title]
    return []


def _brief(lead: str) -> str:
    """The end of a long lead-in is what runs on into its items."""
    if len(lead) <= _LEAD_SIZE * 4 // 3:
        return lead
    start = len(lead) - _LEAD_SIZE
    bare = prose.without_spans(lead)
    cut = next((at for mark in (", ", " ") if (at := bare.find(mark, start, -20)) > 0), start)
    return f"… {lead[cut:].lstrip(', ')}"
