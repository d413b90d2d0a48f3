"""The verification history in its ref: a YAML note on each commit that brought news."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress

from dimag.git import trees
from dimag.git.ancestry import is_commit_id
from dimag.git.objects import Objects
from dimag.git.repository import Repository
from dimag.git.trees import Difference, Entry
from dimag.model.errors import FormatError
from dimag.model.evidence import Result
from dimag.model.history import SharedResult, check_note, unite
from dimag.model.values import Json, Oid, short
from dimag.store import yaml_text
from dimag.store.document_store import read_yaml
from dimag.store.layout import SET_ASIDE
from dimag.store.refs import HISTORY, StoreRef

MAX_NOTE_BYTES = 8 * 1024 * 1024

FOLDERS = re.compile(rf"[0-9a-f]{{2}}|{SET_ASIDE}")
_ID = rb"('[0-9a-f]+'|[0-9]*[a-f][0-9a-f]*)"
_LINE = re.compile(rb"(?m)^- \{memory: %b, evidence: %b, (.*\})$" % (_ID, _ID))


def differences(objects: Objects, old: Oid | None, new: Oid | None) -> Iterator[Difference]:
    before, after = trees.tree_of(objects, old), trees.tree_of(objects, new)
    return trees.differences(objects, before, after, FOLDERS.fullmatch)


def commit_at(path: str) -> Oid | None:
    commit = path[:2] + path[3:]
    return Oid(commit) if path[2:3] == "/" and is_commit_id(commit) else None


def read(objects: Objects, path: str, entry: Entry) -> list[Json]:
    """A note's entries as they are stored, with any keys that a later release has added."""
    entries = read_yaml(objects, entry, MAX_NOTE_BYTES)
    check_note(entries)
    return unite(entries)


def results(objects: Objects, commit: Oid, entry: Entry) -> list[SharedResult]:
    """A note's lines mostly differ only in their ids, so the rest is parsed once for each run."""
    is_small = entry.is_file and objects.size(entry.oid) <= MAX_NOTE_BYTES
    content = objects.read(entry.oid) if is_small else b""
    lines = _LINE.findall(content)
    with suppress(FormatError):
        if lines and len(lines) == content.count(b"\n") + (not content.endswith(b"\n")):
            rests = {rest: _rest_of_line(commit, rest) for rest in {it[2] for it in lines}}
            return [
                SharedResult(
                    commit, memory.decode().strip("'"), piece.decode().strip("'"), *rests[rest]
                )
                for memory, piece, rest in lines
            ]
    return [SharedResult.from_entry(commit, it) for it in read(objects, "", entry)]


def _rest_of_line(commit: Oid, rest: bytes) -> tuple[Result, str, float]:
    entries = yaml_text.load(b"- {memory: a, evidence: a, " + rest)
    check_note(entries)
    return SharedResult.from_entry(commit, entries[0])[3:]


def encode(entries: Iterable[Json]) -> bytes:
    content = yaml_text.dump(unite(entries), compact=True)
    if len(content) > MAX_NOTE_BYTES:
        raise FormatError(f"it is larger than {MAX_NOTE_BYTES >> 10} KiB")
    return content


def record(repo: Repository, shared_results: Iterable[SharedResult]) -> None:
    store_ref, objects = StoreRef(repo, HISTORY), repo.objects
    news: dict[Oid, list[Json]] = defaultdict(list)
    for seen in shared_results:
        news[seen.commit].append(seen.to_entry())

    def step(tip: Oid | None) -> Oid | None:
        files = {}
        for commit, entries in news.items():
            path = f"{commit[:2]}/{commit[2:]}"
            note = trees.find(objects, trees.tree_of(objects, tip), path)
            # A note that is set aside, or full, stays as it is.
            with suppress(FormatError):
                files[path] = encode([*(read(objects, path, note) if note else ()), *entries])
        return store_ref.commit_files(
            tip, files, f"Record results at {', '.join(map(short, news))}"
        )

    store_ref.advance(step)
