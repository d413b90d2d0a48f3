"""Splitting text and identifiers into the words that people search for."""

import re

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
# These scripts put no spaces between words, so pairs of characters stand in for them.
_UNSPACED = re.compile("([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+)")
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
    found = []
    for word in _WORD.findall(text if text.isascii() else _UNSPACED.sub(_pairs, text)):
        parts = [] if word.islower() else _HUMP.split(word)
        found += [word, *parts] if len(parts) > 1 else [word]
    return [word.lower() for word in found]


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
    return _HUMP.sub(" ", text).replace("_", " ").replace("`", "")


def searchable(text: str) -> str:
    return " ".join(words(text))


def _pairs(run: re.Match[str]) -> str:
    return f" {' '.join(run[0][at : at + 2] for at in range(max(1, len(run[0]) - 1)))} "
