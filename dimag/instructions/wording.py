"""What a text says of the things that it names: that they are gone, planned, banned or examples."""

import re
from functools import lru_cache

_ABSENCE = re.compile(
    r"\b(?:removed|deleted|dropped|retired|renamed|moved|replaced|superseded|gone|formerly"
    r"|previously|no longer|used to (?:be|live|have)|there(?: is| are|'s) no|not exist|n't exist"
    r"|deprecated|obsolete|(?:migrat|switch)(?:ed|ing) (?:away )?from"
    r"|(?:not|never|n't) (?:re-?(?:add|create|introduce)|create|add|commit|restore) (?:an? )?`)",
    re.I,
)
_DESCRIBED = re.compile(r"(?P<subject>[^:\u2013—]{1,120}?)(?::| [-\u2013—]) (?:\S+ ){2}")
_OF_THE_SUBJECT = re.compile(
    r"(?i)(?:[(;,]|\bit|\bbut) ?(?:(?:now|since|is|was|has been) )*"
    r"(?:removed|deleted|deprecated|obsolete|gone|replaced|renamed|moved|no longer)\b"
)
_SUCCESSION = re.compile(
    r"\b(?:replaces|supersedes|replacing|the (?:old|former)|was:?(?! \w+ed\b)) ", re.I
)
_DESTINATION = re.compile(
    r"\b(?:to|into|by|with|now|(?<!no longer )use|see|in|under|from now on) $", re.I
)
_PLANNED = re.compile(
    r"\b(?:planned|plans? to|not yet|yet to be|in (?:the )?future|coming soon|eventually|(?-i:TODO)"
    r"|(?:will|to) be (?:added|created|written|implemented|introduced|generated)|will (?:live|hold)"
    r"|we(?: will|'ll) (?:add|create|introduce|move)|hypothetical)\b",
    re.I,
)
_EXAMPLE = re.compile(
    r"\be\.g\b|\bfor (?:example|instance)\b|\bsuch as\b|\bexamples?\W{0,2}:"
    r"|\b(?:something|names?) like\b"
    r"|\bsuppose\b|例えば|例[:\uff1a]|例如|\bz\. ?B\.|\bpar exemple\b|\bpor ejemplo\b",
    re.I,
)
_IS_AN_EXAMPLE = re.compile(
    r"(?i)\b(?:is|are) (?:just |only |merely )?(?:an? )?(?:examples?|placeholders?)\W*$"
)
_NEGATION = re.compile(
    r"\b(?:never|not|no|avoid\w*|without|instead of|rather than|over|nor|banned"
    r"|forbid\w*|unlike)\b|n['\u2019]t\b|❌",
    re.I,
)
_TURN = re.compile(
    r"[;→—]| - |\b(?:but|use|prefer)\b(?<!n['\u2019]t use)(?<!not use)(?<!never use)", re.I
)
_CREATION = re.compile(
    r"(?i)\b(?:creat(?:e[sd]?|ing)|generat(?:e[sd]?|ing)|add(?:ing)?|writ(?:es?|ten|ing)|sav(?:e[sd]?|ing)"
    r"|outputs?|produc(?:e[sd]?|ing)|cop(?:y|ies|ied)|buil[dt]s?|lands?|optional(?:ly)?|if|new)\b"
)
_ASIDE_TITLE = re.compile(
    r"(?i)\b(?:removed|deleted|deprecated|obsolete|retired|no longer|planned|roadmap|future"
    r"|upcoming|proposed|changelog|release notes|examples?|samples?|not yet)\b(?![/`-])"
    r"|^(?:to[ -]?do|ideas|history|before|old)\W*$"
    r"|\be\.g\.?$|\b(?:for instance|such as)$"
)
_KEPT_EXAMPLES = re.compile(
    r"(?i)\b(?:examples?|samples?)(?= \(`| (?:\w+ ){0,2}(?:in|under|at) `| (?:folder|directory))"
)
"""Those that the repository has, as in "Runnable examples are in `examples/`"."""
_EXAMPLES = re.compile(r"(?i)\b(?:examples?|samples?)\b")
_BANNING_TITLE = re.compile(
    r"(?i)\b(?:avoid|never|don['\u2019]?ts?|do not|banned|anti-?patterns?|bad|wrong)\b"
)


def is_aside(sentence: str, at: int) -> bool:
    """Whether what stands at an offset is called removed, planned or an example."""
    example, succession = _search(_EXAMPLE, sentence), _search(_SUCCESSION, sentence)
    if example and example.end() <= at and not _is_closed(sentence, example.start(), at):
        return True
    if succession and 0 <= at - succession.end() < 20:
        return True
    if _search(_PLANNED, sentence) or _search(_IS_AN_EXAMPLE, sentence):
        return True
    return _is_called_gone(sentence, at)


@lru_cache(maxsize=32)
def _search(pattern: re.Pattern[str], sentence: str) -> re.Match[str] | None:
    """Each word of a sentence asks the same."""
    return pattern.search(sentence)


def _is_called_gone(sentence: str, at: int) -> bool:
    if not (said := _search(_ABSENCE, sentence)) or _is_closed(sentence, said.start(), at):
        return False
    # In "`trash`: lists the notes that were deleted", it is the notes that are.
    if (label := _DESCRIBED.match(sentence)) and at < label.end(
        "subject"
    ) < label.end() <= said.start():
        return _OF_THE_SUBJECT.search(sentence, label.end("subject")) is not None
    # In "`a` moved to `b`", only the first is gone.
    return not (said.end() <= at and _DESTINATION.search(sentence[:at]))


def is_negated(sentence: str, at: int) -> bool:
    """Whether it is named as something to keep away from, so that its absence is no news."""
    return _search(_NEGATION, sentence) is not None and any(
        not _TURN.search(sentence, word.end(), at) and not _is_closed(sentence, word.start(), at)
        for word in _NEGATION.finditer(sentence, 0, at)
    )


def is_about_making(sentence: str) -> bool:
    """Whether what it names may well not be there yet."""
    return _CREATION.search(sentence) is not None


def points_at_examples(text: str) -> bool:
    return _KEPT_EXAMPLES.search(text) is not None


def sets_aside(title: str, *, but_examples: bool = False) -> bool:
    """Whether a heading or lead-in calls what is under it removed, planned or an example."""
    kept = _EXAMPLES if but_examples else _KEPT_EXAMPLES
    return _ASIDE_TITLE.search(kept.sub("", title)) is not None


def bans(title: str) -> bool:
    return _BANNING_TITLE.search(title) is not None


def _is_closed(sentence: str, word: int, at: int) -> bool:
    """Whether the word is in brackets that the offset is outside of."""
    start = sentence.rfind("(", 0, word + 1)
    end = sentence.find(")", max(start, 0))
    return 0 <= start <= word < end and not start < at < end
