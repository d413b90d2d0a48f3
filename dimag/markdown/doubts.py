"""Words that sound like an order and give none, as in "is not forbidden" or "never expires"."""

import re

from dimag.markdown import prose

_NOT = r"\b(?:(?:do )?not|no|never|cannot|nothing|none|neither|nor|\w+n['\u2019]t)\b"
_BANNED = r"\b(?:forbidden|prohibited|not allowed)\b"
_FIRM = rf"{_BANNED}|\b(?:never|always|must|do not|don['\u2019]?t)\b"
_ASKS = r"\b(?:ask\w*|approval|permission|confirm\w*|check with)\b"

_FIRM_WORD, _ASKING_WORD = re.compile(_FIRM, re.I), re.compile(_ASKS, re.I)
_ANY_WORD = re.compile(f"{_FIRM}|{_ASKS}", re.I)
_BAN = re.compile(_BANNED, re.I)
_SENTENCE = re.compile(r".+?(?:[.;!?](?= |$)|$)")
_IDLE = (
    # A quotation, a question, and a condition before or after the main clause.
    (r"(?<=\w )[\"“][^\"“”]*[\"”]|^[\"“][^\"“”]*[\"”](?= \w)|^.*\?$", _ANY_WORD),
    (r"^\W*(?:if|when(?:ever)?|while|once|because|since|(?:al)?though)\b[^,:]*[,:]", _ANY_WORD),
    (r"(?<=\w )(?:if|when|whether|because)\b[^,:]*|^\W*(?:why|whether)\b[^:]*", _FIRM_WORD),
    # What is said to be over or untrue, and names that only begin like an order.
    (r"^\W*(?:myth|(?:old|former|previous) rule|previously|formerly)\W*:.*", _ANY_WORD),
    (r"\b(?-i:Do Not (?:Disturb|Track)|Don['\u2019]t Repeat Yourself) (?-i:[a-z])", _FIRM_WORD),
    # What releases from a duty, or only reassures.
    (
        rf"{_NOT} (?:\w+ly |always )?(?:(?:have|has|need|needed|required|necessary|obliged) to|need"
        rf"|true|mean|be (?:afraid|shy)|mind|worry|hesitate)\b[^,:]*|\bneed(?: not|n't)\b[^,:]*"
        rf"|\bdo(?: not|n['\u2019]?t) always\b|\bnot always\b"
        r"|\b(?:you|we) (?:do not|don't) (?:have|know)\b"
        r"|\b(?:never|do not) forget\b",
        _ANY_WORD,
    ),
    (
        rf"{_NOT} (?:ask|check with|confirm|requires?\b[^,:]*)\b"
        r"|\bno longer (?:requires?|needs?)\b[^,:]*"
        rf"|^\W*no(?:thing)? (?:\w+ ){{0,3}}(?:needs?|requires?) [^,:]*",
        _ASKING_WORD,
    ),
    # What the code does, and not what the reader is to do.
    (
        r"\b(?:never|always) (?-i:[a-z]+[^\Wsua]s|[a-z]{2,}[^\We]ed"
        r"|is|was|has|been)\b(?<!embed)(?!-)",
        _FIRM_WORD,
    ),
)
_IDLE_PARTS = [(re.compile(part, re.I), words) for part, words in _IDLE]
_ONLY_IF_ASKED = re.compile(r"(?i)\b(?:without|unless|until)\b[^,:]*")
_RESTRAINT = re.compile(
    rf"(?i){_NOT}|{_BANNED}|\b(?:avoid|refrain|stop|wait|dont|leave|stay|keep|only)\b"
)
_SAID_OF_SOMETHING = re.compile(
    r"(?i)(?:\b(?:is|are|be|remains?|stays?)|['\u2019](?:s|re)) "
    r"(?:(?:also|now|still|all|both|always"
    r"|(?!previously|formerly|rarely|hardly|usually|generally|mostly)\w+ly) )*$"
)
_UNDOING = re.compile(
    rf"(?i){_NOT}|\b(?:was|were|used to|previously|formerly|once|may|might|could|would|sometimes"
    r"|40\d|errors?|responses?|status|returns?|raises?|throws?)\b"
)
_VERB = re.compile(r"(?i)\b(?:is|are|means?|lives?|has|have|gets?|see)\b")
_PERMISSION = re.compile(
    r"(?i)\b(?:(?:not|no longer|isn['\u2019]t|aren['\u2019]t) (?:forbidden|prohibited|banned)"
    r"|(?:is|are) (?:fine|ok(?:ay)?|allowed|permitted|optional)|you (?:may|can)(?! ?not|['\u2019]t)"
    r"|feel free)\b"
)
_TITLE_WORDS = 5


def without_idle_words(text: str) -> str:
    """With crosses for those words, so that any order that is left is a sure one."""
    return _SENTENCE.sub(lambda it: _sure(it[0]), prose.without_spans(text))


def permits(text: str) -> bool:
    """Whether its first sentence gives leave, whatever it stands under."""
    first = _SENTENCE.match(prose.without_spans(text))
    return bool(first and _PERMISSION.search(first[0]))


def _sure(sentence: str) -> str:
    # "Push without asking" gives leave, and only "Never push without asking" takes it away.
    if not _RESTRAINT.search(sentence):
        sentence = _crossed(sentence, _ONLY_IF_ASKED, _ASKING_WORD)
    sentence = _BAN.sub(lambda it: it[0] if _bans(it) else "x", sentence)
    for part, words in _IDLE_PARTS:
        sentence = _crossed(sentence, part, words)
    return sentence


def _crossed(sentence: str, part: re.Pattern[str], words: re.Pattern[str]) -> str:
    return part.sub(lambda it: words.sub("x", it[0]), sentence)


def _bans(word: re.Match[str]) -> bool:
    """As in "Floats are forbidden", or in a label such as "Forbidden patterns"."""
    before = re.split(r"[,:]", word.string[max(word.start() - 200, 0) : word.start()])[-1]
    after = re.split(r"[,:(—]| - ", word.string[word.end() : word.end() + 200])[0]
    if _SAID_OF_SOMETHING.search(before):
        return not re.search(
            r"(?i)^\W*(?:no(?:t|ne|thing)?|neither)\b|(?:may|might|could|would|not|to) be $", before
        )
    rest = f"{before} {after}"
    return len(rest.split()) < _TITLE_WORDS and not (_UNDOING.search(rest) or _VERB.search(rest))
