"""Knowing a change to the code again, after a rebase or a squash has given it another commit.

A trace is a sample of the lines that the change added and removed, as short checksums by path.
It can be held against any version of the files, so it needs neither the branch nor its history.
"""

import zlib
from collections import Counter
from collections.abc import Callable, Mapping

Trace = Mapping[str, str]
"""For each path, words such as `+0a1b2c` for a line that came and `-3d4e5f` for one that went."""
Lines = frozenset[str]
Marks = dict[str, list[str]]

FILES_PER_HALF = 4
_MARKS_PER_HALF = 12
_EXISTS = "file"
_WHOLE, _RAW = "all", "raw"
_MAX_BYTES = 2 * 1024 * 1024


def lines_of(content: bytes | None) -> Lines:
    """White space does not count, and a line that is repeated counts once for each time."""
    if content is None:
        return frozenset()
    raw_mark = _RAW + _checksum(content.replace(b"\r\n", b"\n"), 0)
    if len(content) > _MAX_BYTES:
        return frozenset([_EXISTS, raw_mark])
    lines = [line for raw in content.split(b"\n") if (line := b"".join(raw.split()))]
    numbered = (
        _checksum(line, seed) for line, times in Counter(lines).items() for seed in range(times)
    )
    return frozenset([_EXISTS, raw_mark, _WHOLE + _checksum(b"\n".join(lines), 0), *numbered])


def marks(before: Lines, after: Lines) -> list[str]:
    """In an order that has nothing to do with their place, so that the first few are a sample."""
    found = [*(f"+{it}" for it in after - before), *(f"-{it}" for it in before - after)]
    # Lines that only changed places or spacing leave nothing but a checksum of the whole.
    laid_out = [it for it in found if not it.startswith(_RAW, 1)]
    single = [it for it in laid_out if not it.startswith(_WHOLE, 1)]
    ordered = sorted(single or laid_out or found, key=lambda it: (it[1:] != _EXISTS, it[1:]))
    first = next((it for it in ordered if it[0] == "+"), None)
    return sorted(ordered, key=lambda it: it != first)  # No sample then lacks an added line.


def only_removes(trace: Trace) -> bool:
    """Any rewriting of those lines fits such a trace as well."""
    return not any("+" in words for words in trace.values())


def as_deletion(trace: Trace) -> Trace:
    """Of what looks like a rename, the files that went: the copy may never be committed."""
    went = {path: words for path, words in trace.items() if f"-{_EXISTS}" in words.split()}
    came = [path for path, words in trace.items() if f"+{_EXISTS}" in words.split()]
    return went if came and len(went) + len(came) == len(trace) else {}


def sample(latest: Marks, earlier: Marks) -> Trace:
    """At least half is from the latest step, so that the steps before it are never a majority."""
    chosen = _spread(latest, _MARKS_PER_HALF)
    chosen += _spread(earlier, len(chosen) or 2 * _MARKS_PER_HALF)
    paths = sorted({path for path, _ in chosen})
    return {path: " ".join(mark for at, mark in chosen if at == path) for path in paths}


def share(trace: Trace, lines_at: Callable[[str], Lines]) -> float:
    """How much of the change some version of the files has, from 0 to 1."""
    found = []
    for path, words in trace.items():
        lines, wanted = lines_at(path), words.split()
        # A file that is not there lacks every line, which shows only that it was deleted.
        counts = _EXISTS in lines or f"-{_EXISTS}" in wanted
        found += [counts and (word[1:] in lines) == (word[0] == "+") for word in wanted]
    return sum(found) / len(found) if found else 0.0


def _spread(by_path: Marks, most: int) -> list[tuple[str, str]]:
    ranked = ((n, path, it) for path, found in by_path.items() for n, it in enumerate(found[:most]))
    return [(path, mark) for _, path, mark in sorted(ranked)[:most]]


def _checksum(text: bytes, seed: int) -> str:
    # Six digits tell lines apart, and are too few to work an uncommitted secret out from.
    return f"{zlib.crc32(text, seed) >> 8:06x}"
