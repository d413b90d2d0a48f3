"""Whether a file changes a value in place, as `L.append(2)` and `$l['a'] = 2` do."""

import re
from collections.abc import Iterator
from functools import cache

from dimag.code.definitions.walk import Found
from dimag.code.nodes import Node

_RUBY_STRINGS = "concat replace prepend insert clear"
_METHODS = {
    "python": "append extend insert update add remove discard pop popitem setdefault clear sort "
    "reverse",
    "javascript": "push pop shift unshift splice sort reverse fill add set delete clear",
    "java": "add addAll put putAll putIfAbsent remove removeAll removeIf retainAll set clear sort",
    "c": "push_back pop_back emplace emplace_back insert erase clear",
    "csharp": "Add AddRange TryAdd Insert InsertRange Remove RemoveAt RemoveAll RemoveRange Clear "
    "Sort Reverse UnionWith ExceptWith IntersectWith SetValue",
    "kotlin": "add addAll addFirst addLast put putAll putIfAbsent getOrPut remove removeAt "
    "removeAll removeIf removeFirst removeLast retainAll set clear sort sortBy sortWith "
    "sortDescending reverse shuffle fill",
    "ruby": f"{_RUBY_STRINGS} push append pop shift unshift delete delete_at delete_if keep_if "
    "store update fill add",
}
# What stands before the name, where a statement or a function does the changing.
_CALLERS = {
    "python": r"del\s",
    "javascript": r"delete\s|Object\.assign\(",
    "go": r"(?:delete|clear)\(",
    "java": r"(?:Arrays|Collections)\.(?:sort|fill|reverse|shuffle|addAll)\(",
    "csharp": r"Array\.(?:Sort|Fill|Reverse|Clear|Resize)\((?:ref)?",
    "php": r"(?:unset|array_(?:push|pop|shift|unshift|splice)|u?[ak]?r?sort|shuffle)\s*\(",
}
_INDEX = r"!*\[(?:[^][\n]|\[[^][\n]*+\])*+\]"
_UPDATE = r"(?:[-+*/%&^|.]|\?\?|\|\||&&)=(?!=)"
_RUBY_ONLY = r"| *<<(?![~-])|&?\.\w+!(?!=)"
_QUALIFIER = re.compile(rb"(\w*)(?:\??\.|::|\??->)\Z")
_OWN = (b"self", b"this", b"cls", b"static")
_WORDY = re.compile(rb"\w")
_PROSE = re.compile("comment|string|heredoc|text")
_NEED_QUALIFIERS = ("python", "javascript", "php")
"""In these languages a method never reaches a field by its bare name."""
_HEAD_BYTES = 100


class Mutations:
    def __init__(self, source: bytes, root: Node, family: str, found: list[Found]) -> None:
        self._source, self._root, self._family, self._found = source, root, family, found

    def change_container(self, name: str) -> bool:
        caller = _caller(self._family)
        return any(
            self._is_followed_by(_change(self._family), start, end) or caller.search(head)
            for head, start, end in self._uses(name)
        )

    def change_string(self, name: str) -> bool:
        if self._family != "ruby":
            return False
        change = re.compile(f"{_call(_RUBY_STRINGS)}|{_INDEX} *=(?![=~>]){_RUBY_ONLY}".encode())
        return any(self._is_followed_by(change, start, end) for _, start, end in self._uses(name))

    def _is_followed_by(self, change: re.Pattern[bytes], start: int, end: int) -> bool:
        """`int A[2] = {1, 2}` only looks like a change."""
        match = change.match(self._source, end)
        return match is not None and not any(
            it.at.start_byte < match.end() and it.at.end_byte > start for it in self._found
        )

    def _uses(self, name: str) -> Iterator[tuple[bytes, int, int]]:
        """Each mention in code: what comes before it and its qualifier, its start and its end."""
        source, (*owners, word) = self._source, name.encode(errors="replace").split(b".")
        word, start = word.lstrip(b"$"), -1
        while word and (start := source.find(word, start + 1)) >= 0:
            end, head = start + len(word), source[max(start - _HEAD_BYTES, 0) : start]
            if _WORDY.search(head[-1:] + source[end : end + 1]):
                continue
            head = head.removesuffix(b"$")
            if qualifier := _QUALIFIER.search(head):
                head = head[: qualifier.start()].removesuffix(b"$")
                is_namespace = qualifier[0].endswith(b"::") and not owners
                is_meant = is_namespace or (bool(owners) and qualifier[1] in (*_OWN, owners[-1]))
            else:
                is_meant = not (owners and self._family in _NEED_QUALIFIERS)
            node = self._root.descendant_for_byte_range(start, end) if is_meant else None
            if node and not _PROSE.search(node.type):
                yield head, start, end


def _call(methods: str) -> str:
    return rf"\s*+(?:[?&]|!!)?\.(?:{'|'.join(methods.split())})\b(?![?])"


@cache
def _change(family: str) -> re.Pattern[bytes]:
    """What follows the name of a container that is being changed."""
    step = rf"(?:{_INDEX}|\.\w++)" if family == "javascript" else f"(?:{_INDEX})"
    endings = rf" *+{_UPDATE}"
    if family in _METHODS:
        endings += f"|{_call(_METHODS[family])}"
        endings += _RUBY_ONLY if family == "ruby" else r" *[({]"
    return re.compile(rf"{step}*(?:{endings})|{step}+(?: *+=(?![=~>])|\+\+|--)".encode())


@cache
def _caller(family: str) -> re.Pattern[bytes]:
    return re.compile(rf"(?<![\w.>:])(?:{_CALLERS.get(family, '(?!)')})\s*\Z".encode())
