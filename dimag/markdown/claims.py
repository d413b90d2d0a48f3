"""A rule's wording as a claim."""

import re

from dimag.markdown import kinds, prose
from dimag.markdown.rule import Rule
from dimag.model.words import words_for_ids as words

# A heading made of these alone says nothing about its rules.
_FILLER = frozenset(
    "a about additional agent agents ai and best claude code codebase coding common context "
    "contributor conventions copilot core critical dev development for gemini general guidance "
    "guide guidelines important information instructions introduction key md misc miscellaneous "
    "notes of other overview patterns practices principles project quick reference repo "
    "repository rules summary the this tips to".split()
)
_LEANS_ON_ITS_HEADING = re.compile(r"(?:It|They|This|These|Uses|Has|Handles|Provides|Supports)\b")
_LEAD_SIZE = 120
_SELF_CONTAINED_WORDS = 8


def claim(rule: Rule, *, is_decision: bool) -> str:
    """The rule as a sentence: after the words that lead into it, and with its topic if need be."""
    opening, topic = lead(rule, is_decision=is_decision), "".join(_heading(rule))
    if is_decision and rule.headings:
        topic = rule.headings[0]
    elif topic == opening or rule.is_outline or _stands_alone(rule):
        topic = ""
    text = f"{opening}: {rule.text}" if opening else rule.text
    return f"{text.removesuffix('.')} ({topic})" if topic else text


def lead(rule: Rule, *, is_decision: bool) -> str:
    """The lead-in, or a heading such as "Don't", that the rule cannot be read without."""
    if rule.leads:
        said = rule.leads[-1]
        is_idle = set(words(said)) <= _FILLER and said.replace(" ", "").isalpha()
        return "" if is_idle and words(said) and not kinds.is_directive(said) else _brief(said)
    heading = "" if is_decision else "".join(_heading(rule))
    return heading if kinds.is_directive(heading) and heading != rule.text else ""


def _stands_alone(rule: Rule) -> bool:
    said = prose.without_spans(" ".join((*rule.leads[-1:], rule.text)))
    instructs = kinds.is_imperative(rule.text) or kinds.has_order(rule.text)
    if _LEANS_ON_ITS_HEADING.match(said):
        return False
    return instructs or rule.is_command or rule.text.endswith((".", "。")) or len(said.split()) > 7


def in_context(rule: Rule, *, is_decision: bool) -> str:
    """What tells a rule from the same words elsewhere. Ids rest on it: never change it."""
    context = [_brief(lead) for lead in rule.leads[-2:]]
    if sum(map(len, context)) > _LEAD_SIZE:
        context = context[-1:]
    if is_decision and rule.headings:
        context.insert(0, rule.headings[0])
    elif sum(map(len, context)) < _LEAD_SIZE // 2:
        context = _heading(rule) + context
    return f"{' / '.join(context)} — {rule.text}" if context else rule.text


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
