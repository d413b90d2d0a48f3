"""What a text says of the things that it names: that they are gone, planned, banned or examples."""

import re
from bisect import bisect_right
from functools import lru_cache

_ABSENCE = re.compile(
    r"\b(?:removed|deleted|dropped|retired|renamed|moved|replaced|superseded|gone|formerly"
    r"|previously|no longer|used to (?:be|live|have)|there(?: is| are|'s) no|not exist|n't exist"
    r"|deprecated|obsolete|(?:migrat|switch|mov)(?:ed|ing) (?:away )?(?:from|off)"
    r"|(?:not|never|n't) (?:re-?(?:add|create|introduce)|create|add|commit|restore) (?:an? )?`)",
    re.I,
)
_BEFORE_A_NOUN = re.compile(
    r" (?!(?:in|into|to|from|by|with|at|on|as|of|for|and|or|but|since|after|during|last|long|here"
    r"|there|elsewhere|now|under|out|over|away|because|when|upstream|yesterday|\w+ly)\b)[a-z]+\b"
    r"(?<!alias)(?<!shim)(?<!wrapper)"
)
_AUXILIARY = re.compile(
    r"(?i)(?:\b(?:is|are|was|were|be|been|being|gets?|got|now|an?"
    r"|(?:is|are|was) the|\w+ly|and)|[^\w\s]) ?$"
)
_OF_A_NOUN = re.compile(r"\w{3}s that (?:is|are|was|were|ha(?:s|ve) been|gets?) $")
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
    r"\b(?:planned|plans? to|not yet|yet to be|in (?:the )?future|coming soon|eventually"
    r"|(?-i:(?<!the )TODO(?! (?:list|app|item|comment)))"
    r"|(?:will|to) be (?:added|created|written|implemented|introduced|generated)|will (?:live|hold)"
    r"|we(?: will|'ll) (?:add|create|introduce|move)|hypothetical)\b",
    re.I,
)
_EXAMPLE = re.compile(
    r"\be\.g\b|\bfor (?:example|instance)\b|\bsuch as\b|\bexamples?(?: \w+)?\W{0,2}:"
    r"|\b(?:something|names?) like\b|(?:(?<=\()|(?<=, ))like (?=`)"
    r"|\bsuppose\b|例えば|例[:\uff1a]|例如|\bz\. ?B\.|\bpar exemple\b|\bpor ejemplo\b",
    re.I,
)
_IS_AN_EXAMPLE = re.compile(
    r"(?i)\b(?:is|are) (?:just |only |merely )?(?:an? )?(?:examples?|placeholders?)\W*$"
)
_OMITTING = r"(?:ever )?(?:skip|forget|omit|bypass|neglect|hesitate|miss)"
_NEGATION = re.compile(
    r"(?:\b(?:never|not(?! only| just)|no|avoid\w*|without|instead of|rather than|nor|banned"
    rf"|forbid\w*|unlike)\b|n['\u2019]t\b|❌)(?! {_OMITTING})|\b(?P<over>over)\b",
    re.I,
)
_PREFERENCE = re.compile(r"(?i)\b(?:prefer\w*|favou?r\w*|cho+se\w*|pick\w*|us(?:e[sd]?|ing))\b")
_TURN = re.compile(
    r"[;→—]| - |\b(?:but|use|prefer)\b(?<!n['\u2019]t use)(?<!not use)(?<!never use)"
    # "Do not commit without running it" asks for it.
    r"|\b(?:without|unless|until|before|except|because|other than)\b"
    # A clause of its own, unlike the next item of a list.
    r"|[,:] (?:and )?(?:(?:so|then|instead|always|just|only|which|since|we|it|they|you)\b"
    r"|(?:run|call|see|edit|update|change|check|try|go|import|add|put|keep|write|re(?:ad|run|build|generate))"
    r" (?=`|(?:it|them|the|with|via|through)\b)|(?:as )?[a-z]+ed (?:by|with|via|in)\b)",
    re.I,
)
_IS_UNWANTED = re.compile(
    r"(?i)`*[\w.-]* (?:is|are) (?:now )?(?:banned|forbidden|prohibited|not (?:used|allowed))\W*$"
)
_CONDITION = re.compile(r"(?i)\b(?:if|when(?:ever)?|unless|once|after|before|until)\b[^,;:]*")
_CREATION = re.compile(
    r"(?i)\b(?:creat(?:e[sd]?|ing)|generat(?:e[sd]?|ing)|add(?:ing)?|writ(?:es?|ten|ing)|sav(?:e[sd]?|ing)"
    r"|outputs?|produc(?:e[sd]?|ing)|cop(?:y|ies|ied)|buil[dt]s?|lands?|optional(?:ly)?|if|new)\b"
)
_ASIDE_TITLE = re.compile(
    r"(?i)\b(?<!ing )(?<!soft[ -])(?:removed|deleted|deprecated|obsolete|retired)\b(?![/`-])"
    r"|^\W*(?:former|dropped)\b(?![/`-])|\b(?:(?:is|are|now) gone|(?:we|were|was) dropped)\W*$"
    r"|\b(?:no longer|planned|roadmap|future"
    r"|upcoming|proposed|changelog|release notes|examples?|samples?|not yet)\b(?![/`-])"
    r"|^(?:to[ -]?do|ideas|history|before|old)\W*$"
    r"|\be\.g\.?$|\b(?:for instance|such as)$"
)
_GONE_TITLE = re.compile(
    r"(?i)\W*(?:removed|deleted|retired|former|old)"
    r"(?: (?:file|path|module|folder|name|script|command|location|package|api)s?)?\W*$"
)
_KEPT_EXAMPLES = re.compile(
    r"(?i)\b(?:examples?|samples?)(?= \(`| (?:\w+ ){0,2}(?:in|under|at) `| (?:folder|directory))"
    r"|\bsample(?= (?:data\w*|apps?|fixtures?|rates?|sizes?)\b)"
)
"""Those that the repository has, as in "Runnable examples are in `examples/`"."""
_EXAMPLES = re.compile(r"(?i)\b(?:examples?|samples?)\b")
_BANNING_TITLE = re.compile(
    r"(?i)\b(?:avoid(?<!how to avoid)|never|don['\u2019]?ts?|do not|banned|anti-?patterns?"
    r"|forbidden|prohibited|disallowed|discouraged|unwanted|not (?:allowed|permitted|to use)"
    r"|known[ -](?:bad|broken)|(?:bad|blocked|problematic|(?:black|deny|block)listed)"
    r" (?:dep(?:endencie)?s|packages|libraries|modules|crates|gems|tools))\b"
    rf"(?! {_OMITTING})|(?:^\W*|\()(?:the )?(?:bad|wrong)\b|\b(?:is|are) (?:bad|wrong)\W*$"
)
_ALSO_ASKS = re.compile(
    r"(?i)\bdo['\u2019]?s?\W+(?:(?:and|vs)\W+)?don"
    # The list has to be what "without" is about, unlike in "Never use without approval".
    r"|\b(?:without|unless)(?: first| also)?(?:\W*$| (?:running|passing|doing)\b"
    r"|.*\b(?:these|following|below)\b)"
)
_THING = re.compile(r"`[^`]+`|[A-Za-z@](?:[\w./-]*\w)?")
_SHUNNED = re.compile(
    r"(?i)(?:\bavoid(?: using)?|(?:\bnever|\bnot|n['\u2019]t) (?:use|add|import|install)"
    rf"|\binstead of|\brather than) ((?:{_THING.pattern})(?:(?:,|,? n?or) (?:{_THING.pattern}))*)"
)
_REACH = 400
"""How far back a word can bear on another, in a sentence that has no end."""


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


@lru_cache(maxsize=32)
def _all(pattern: re.Pattern[str], sentence: str) -> list[re.Match[str]]:
    return list(pattern.finditer(sentence))


def _ending_near(pattern: re.Pattern[str], sentence: str, at: int) -> list[re.Match[str]]:
    """The matches that end within reach before the offset."""
    found = _all(pattern, sentence)
    first, last = (bisect_right(found, it, key=re.Match.end) for it in (at - _REACH, at))
    return found[first:last]


def _is_called_gone(sentence: str, at: int) -> bool:
    words = (it for it in _all(_ABSENCE, sentence) if not _is_of_something_else(it, at))
    if not (said := next(words, None)):
        return False
    # In "`trash`: lists the notes that were deleted", it is the notes that are.
    if (label := _DESCRIBED.match(sentence)) and at < label.end(
        "subject"
    ) < label.end() <= said.start():
        return _OF_THE_SUBJECT.search(sentence, label.end("subject")) is not None
    # In "`a` moved to `b`", only the first is gone.
    return not (said.end() <= at and _DESTINATION.search(sentence, max(at - _REACH, 0), at))


def _is_of_something_else(word: re.Match[str], at: int) -> bool:
    """As in "`x` tracks deleted rows" and "When a column is renamed, update `x`"."""
    sentence, start = word.string, word.start()
    if _is_closed(sentence, start, at) or _is_in_a_condition(sentence, start, at):
        return True
    if at > start or not word[0].endswith("ed"):
        return False
    lead = sentence[max(start - _REACH, at) : start]
    is_adjective = _BEFORE_A_NOUN.match(sentence, word.end()) and not _AUXILIARY.search(lead)
    return bool(is_adjective or _OF_A_NOUN.search(lead))


def _is_in_a_condition(sentence: str, word: int, at: int) -> bool:
    """Whether the word is in a clause such as "if tests fail", and the offset is outside it."""
    found = _all(_CONDITION, sentence)
    number = bisect_right(found, word, key=re.Match.end)
    clause = range(*found[number].span()) if number < len(found) else range(0)
    return word in clause and at not in clause


def is_negated(sentence: str, at: int) -> bool:
    """Whether it is named as something to keep away from, so that its absence is no news."""
    if _IS_UNWANTED.match(sentence, at):
        return True
    words = _ending_near(_NEGATION, sentence, at)
    return any(_reaches(word, at) for word in words if not _is_idle(word))


def shunned_in(sentence: str, bare: str) -> set[str]:
    """What it says outright to keep away from. `bare` is the same without what its spans hold."""
    lists = (it.span(1) for it in _SHUNNED.finditer(sentence))
    things = (it for span in lists for it in _THING.finditer(sentence, *span))
    return {thing_at(sentence, it.start()) for it in things if is_negated(bare, it.start())}


def thing_at(sentence: str, at: int) -> str:
    return found[0].strip("`").lower() if (found := _THING.match(sentence, at)) else ""


def _is_idle(word: re.Match[str]) -> bool:
    """The "over" of "JSON over HTTP", and a "without" that undoes an earlier negation."""
    sentence, start = word.string, word.start()
    if word["over"]:
        return not _PREFERENCE.search(sentence, 0, start)
    earlier = (it for it in _ending_near(_NEGATION, sentence, start) if not it["over"])
    return word[0].lower() == "without" and any(_reaches(it, start) for it in earlier)


def _reaches(word: re.Match[str], at: int) -> bool:
    sentence, start = word.string, word.start()
    turn = _TURN.search(sentence, word.end(), at + 1)
    is_over = turn is not None and turn.end() <= at
    return not (
        is_over or _is_closed(sentence, start, at) or _is_in_a_condition(sentence, start, at)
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


def lists_what_is_gone(title: str) -> bool:
    """Whether it says so plainly enough to count as a file's title or as a column's."""
    return _GONE_TITLE.match(title) is not None


def bans(title: str) -> bool:
    return bool(_BANNING_TITLE.search(title)) and not _ALSO_ASKS.search(title)


def _is_closed(sentence: str, word: int, at: int) -> bool:
    """Whether the word is in brackets that the offset is outside of."""
    start = sentence.rfind("(", 0, word + 1)
    end = sentence.find(")", max(start, 0))
    return 0 <= start <= word < end and not start < at < end
