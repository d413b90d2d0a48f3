"""Splitting text and identifiers into the words that people search for."""

import re
import unicodedata

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# These scripts put no spaces between words, so pairs of characters stand in for them.
UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\U00020000-\U000323af]+"
)
_UNSPACED_FOR_IDS = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
# Soft hyphens, joiners, variation selectors, and the vowel signs that Hebrew and Arabic may omit.
_OPTIONAL = re.compile(
    "[\u00ad\u200c\u200d\ufe00-\ufe0f\u0591-\u05bd\u05bf\u05c1\u05c2\u0640\u064b-\u065f\u0670]"
)
_NO_LETTER = re.compile(r"[\W_]")
_COMMON = frozenset(
    "a an and are as at be by can do does for from how i in is it of on or our s should that the "
    "this to we what when where which why with "
    "about after again also am any because been before being both but could did doing each had has "
    "have he her here him his if into its just me more most much my no not now off once only other "
    "out over please she so some still such t than their them then there these they those through "
    "too up us use used uses using very was were while who will without would yet you your".split()
)
_NAME = re.compile(r"\w+(?:-\w+)*(?:\.[a-z]\w{0,4}(?![\w.(]\w|[\w(]))?")
_MAX_QUERY_WORDS = 64


def words(text: str) -> list[str]:
    """`parseHTTPDate` gives itself, and `parse`, `http` and `date`."""
    if text.isascii():
        return [word.lower() for word in _with_parts(_WORD.findall(text))]
    return [word.casefold() for word in _with_parts(UNSPACED.sub(_pairs, _spaced(text)).split())]


def words_for_ids(text: str) -> list[str]:
    """As Markdown is cut into rules. Their ids rest on it: never change it."""
    return [it.lower() for it in _with_parts(_WORD.findall(_UNSPACED_FOR_IDS.sub(_pairs, text)))]


def _spaced(text: str) -> str:
    """In one Unicode form, with spaces for all but letters, digits and the marks on them."""
    text = _OPTIONAL.sub("", unicodedata.normalize("NFKC", text))
    return _NO_LETTER.sub(lambda it: it[0] if unicodedata.category(it[0])[0] == "M" else " ", text)


def _with_parts(whole: list[str]) -> list[str]:
    found: list[str] = []
    for word in whole:
        parts = [] if word.islower() else _HUMP.split(word)
        found += [word, *parts] if len(parts) > 1 else [word]
    return found


def content_words(text: str) -> list[str]:
    """Each once, and without the words that nearly every claim has."""
    return [word for word in dict.fromkeys(words(text)) if word not in _COMMON]


def query_words(query: str) -> list[str]:
    """Its content words, unless it has none."""
    return (content_words(query) or list(dict.fromkeys(words(query))))[:_MAX_QUERY_WORDS]


def names(text: str) -> set[str]:
    """The identifiers and file names, spelled so that `cache_key` and `cacheKey` are equal."""
    found = set()
    for token in _NAME.findall(text):
        base, dot, _ = token.partition(".")
        if dot and len(base) > 1:
            found.add(token.lower())
        if "_" in base.strip("_") or _HUMP.search(base):
            found.add(re.sub("[_-]", "", base).lower())
    return found


def spelled_out(text: str) -> str:
    """With identifiers as separate words, and everything else as it is."""
    return _HUMP.sub(" ", unicodedata.normalize("NFC", text)).replace("_", " ").replace("`", "")


def searchable(text: str) -> str:
    return " ".join(words(text))


def indexed(text: str) -> str:
    """With each character of a script without spaces too, since one can be a word."""
    runs = [] if text.isascii() else UNSPACED.findall(_spaced(text))
    return " ".join([*words(text), *"".join(run for run in runs if len(run) > 1)])


def _pairs(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][at : at + 2] for at in range(max(1, len(run[0]) - 1)))} "
