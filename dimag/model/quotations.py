"""What a claim quotes from the code, and what a change to that code does to it."""

import re
from collections import Counter

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_SPELLINGS = {str(number): (word,) for number, word in enumerate(_NUMBER_WORDS)} | {
    "1": ("one", "once"),
    "2": ("two", "twice"),
}
_NUMBER = r"(?<![\w.])(?:(?<![\w)])-)?\d[\d_]*(?:\.\d+)*"
_VALUE = re.compile(
    rf"""({_NUMBER})|"([^"\n]{{1,80}})"|'([^'\n]{{1,80}})'|\b((?i:true|false))\b"""
    r"|[:=][ \t]*([A-Za-z][\w./-]+)[,;]?[ \t]*$",
    re.M,
)
_NAME = re.compile(r"[A-Za-z_]\w+")
_SPAN = re.compile(r"`([^`]+)`")
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|_|^[A-Z]{3,}$")


def with_path_renamed(claim: str, old: str, new: str) -> str:
    """The claim with the new path wherever it spells the old one, or the end of it."""
    old_parts, new_parts = old.split("/"), new.split("/")
    for size in range(len(old_parts), 0, -1):
        tail = "/".join(old_parts[-size:])
        now = new if size == len(old_parts) else "/".join(new_parts[-size:])
        # A plain word such as `lib` is a path only in backticks, or before a slash.
        is_plain = not re.search(r"[/.]", tail)
        if is_plain and size < len(old_parts):
            continue
        word = re.escape(tail)
        end = rf"(?=/)|(?<=`){word}(?=`)" if is_plain else r"(?![\w-]|\.\w)"
        pattern = rf"(?:(?<![\w./-])|(?<=(?<![\w.])\./)){word}{end}"
        claim = re.sub(pattern, now.replace("\\", "\\\\"), claim)
    return claim


def left_of_path(claim: str, old: str, new: str) -> str | None:
    """A part of the old path that the new one lacks, and that the claim still has."""
    parts = [part for part in re.split(r"[/.]", old) if part and part not in re.split(r"[/.]", new)]
    rest = claim.replace(new, "")
    return next(
        (it for it in parts if re.search(rf"(?<![\w-]){re.escape(it)}(?![\w-])", rest)), None
    )


def outdated_quotation(claim: str, before: str | None, after: str) -> str | None:
    """A value or name that the claim has from the code as it was, and that has changed since.

    If that code is not known, any number or code span that the present code lacks is suspect.
    """
    if before is None:
        quoted = [*re.findall(_NUMBER, claim), *_SPAN.findall(claim)]
        spelled = [number for number in _SPELLINGS if _says(claim, number) and number != "1"]
        suspects = (it for it in quoted + spelled if "/" not in it and not _says(after, it))
        return next(suspects, None)
    for _, value in _values(before) - _values(after):
        # "1.24" holds for 1.24.7 and for 1.24.8.
        if _says(claim, value) and not any(_abridge(claim, value, it) for _, it in _values(after)):
            return value
    in_spans = set(_NAME.findall(" ".join(_SPAN.findall(claim))))
    lost = set(_NAME.findall(before)) - set(_NAME.findall(after))
    names = (name for name in _NAME.findall(claim) if name in in_spans or _COMPOUND.search(name))
    return next((name for name in names if name in lost), None)


def _abridge(claim: str, old: str, new: str) -> bool:
    """Whether the claim has a shorter form of a version that fits both."""
    forms = (f"{it}." for it in re.findall(_NUMBER, claim) if "." in it)
    return any(old.startswith(form) and new.startswith(form) for form in forms)


def _values(code: str) -> Counter[tuple[str, str]]:
    """Each with the name before it, so that two values that swap places have changed."""
    values: Counter[tuple[str, str]] = Counter()
    for found in _VALUE.finditer(code):
        names, text = (
            _NAME.findall(code, max(found.start() - 60, 0), found.start()),
            "".join(found.groups("")),
        )
        # A number inside a string, as in "node:20", is quoted on its own.
        values.update(
            (names[-1] if names else "", it)
            for it in dict.fromkeys([text, *re.findall(_NUMBER, text)])
        )
    return values


def _says(text: str, value: str) -> bool:
    if len(value) == 1 and not value.isdigit():
        return any(f"{quote}{value}{quote}" in text for quote in "`'\"")
    if not re.fullmatch(_NUMBER, value):
        return re.search(rf"(?<!\w){re.escape(value)}(?!\w)", text, re.I) is not None
    number = value.replace("_", "").removesuffix(".0")
    written = re.findall(_NUMBER, re.sub(r"(?<=\d),(?=\d{3})|\bv(?=\d)", "", text))
    # "1.24" is a way to say 1.24.7.
    if any(it.replace("_", "").removesuffix(".0") == number for it in written) or any(
        "." in it and number.startswith(f"{it}.") for it in written
    ):
        return True
    return any(_says(text, word) for word in _SPELLINGS.get(number, ()))
