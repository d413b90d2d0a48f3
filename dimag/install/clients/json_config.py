"""Editing JSON in the layout that the file already has."""

import json
from typing import Any

from dimag.install.clients.config import LINE_END, ConfigFile, Keys
from dimag.manifests.jsonc import JsonNode, NotJsonError, Parser, after_gap


class JsonConfig(ConfigFile):
    mapping_noun = "an object"

    def put(self, keys: Keys, value: Any) -> None:
        if self._root is None:
            end = len(self.text)
            self._splice((end, end, "\n{}\n" if self._before(end).strip() else "{}\n"))
        node, missing = self._deepest(keys)
        if not missing:
            self._splice((node.start, node.end, json.dumps(value)))
            return
        for key in reversed(missing[1:]):
            value = [value] if isinstance(key, int) else {key: value}
        self._add(node, _label(missing[0]), value)

    def remove(self, keys: Keys) -> None:
        """With its comma, and its lines if it has them to itself. Comments around it stay."""
        holder, node = self._deepest(keys[:-1])[0], self._deepest(keys)[0]
        start, end = node.item_start, node.end
        siblings = sorted(it.end for it in holder.children.values())
        edits: list[tuple[int, int, str]] = []
        if (comma := after_gap(self.text, end)) < holder.end and self.text[comma] == ",":
            end, edits = (comma + 1, []) if comma == end else (end, [(comma, comma + 1, "")])
        elif earlier := [it for it in siblings if it < start]:
            comma = after_gap(self.text, earlier[-1])
            edits = [(comma, comma + 1, "")]
        before = self.text[:start].rstrip(" \t")
        if before.endswith(("\n", "\r")) and not self.text[end : self._line_end(end)].strip():
            start = len(before.removesuffix("\n").removesuffix("\r"))
        elif edits and edits[0][0] < start and not before.endswith(("\n", "\r")):
            start = len(before)
        self._splice(*sorted([*edits, (start, end, "")]))

    def _is_alone(self, keys: Keys) -> bool:
        """Not even a comment stands beside it."""
        holder, node = self._deepest(keys[:-1])[0], self._deepest(keys)[0]
        rest = self.text[holder.start + 1 : node.item_start] + self.text[node.end : holder.end - 1]
        return rest.strip() in ("", ",")

    def _parse(self) -> Any:
        parser = Parser(self.text)
        try:
            self._root = parser.document()
        except NotJsonError as error:
            raise self._error(error.offset, error.problem) from None
        self.extras |= parser.extras
        return self._root.value if self._root else {}

    def _offset(self, keys: Keys) -> int:
        return self._deepest(keys)[0].start

    def _deepest(self, keys: Keys) -> tuple[JsonNode, Keys]:
        """The last node on the way that exists, and the rest of the way."""
        node = self._root
        assert node is not None
        while keys and keys[0] in node.children:
            node, keys = node.children[keys[0]], keys[1:]
        return node, keys

    def _add(self, node: JsonNode, label: str, value: Any) -> None:
        """Add a last item. Text is only inserted, and comments stay beside what they describe."""
        closer = node.end - 1
        content_end = len(self.text[:closer].rstrip(" \t\r\n"))
        closer_has_own_line = self._line_end(content_end) < closer
        at = self._line_end(content_end) if closer_has_own_line else content_end
        if closer_has_own_line or self._is_laid_out(node):
            margin = self._item_margin(node)
            item = f"\n{margin}{label}{_laid_out(value, margin, self._step())}"
            if not closer_has_own_line and not node.last:
                item += f"\n{self._margin(node.start)}"
        else:
            item = f"{' ' if node.last else ''}{label}{json.dumps(value)}"
        if node.trailing_comma:
            self._splice((at, at, f"{item},"))
        elif node.last:
            self._splice((node.last[1], node.last[1], ","), (at, at, item))
        else:
            self._splice((at, at, item))

    def _is_laid_out(self, node: JsonNode) -> bool:
        """Whether items go on lines of their own. An empty container does as the file does."""
        if node.last:
            return self._starts_line(node.last[0])
        root = self._deepest(())[0]
        return node is root or self._line_end(root.start) < root.end

    def _starts_line(self, offset: int) -> bool:
        return self._before(offset) == self._margin(offset)

    def _item_margin(self, node: JsonNode) -> str:
        if node.last and self._starts_line(node.last[0]):
            return self._margin(node.last[0])
        return self._margin(node.start) + self._step()

    def _step(self) -> str:
        root = self._deepest(())[0]
        if root.last and self._starts_line(root.last[0]):
            return self._margin(root.last[0]).removeprefix(self._margin(root.start))
        return "  "

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        """Replace spans, given in order, with text whose line ends are `\\n`."""
        text = self.text
        for start, end, new in reversed(edits):
            text = text[:start] + new.replace("\n", self.newline) + text[end:]
        self._load(text)

    def _before(self, offset: int) -> str:
        """What precedes an offset on its line."""
        start = max(self.text.rfind(end, 0, offset) for end in "\r\n") + 1
        return self.text[start:offset]

    def _margin(self, offset: int) -> str:
        before = self._before(offset)
        return before.removesuffix(before.lstrip(" \t"))

    def _line_end(self, offset: int) -> int:
        found = LINE_END.search(self.text, offset)
        return found.start() if found else len(self.text)


def _label(key: str | int) -> str:
    return f"{json.dumps(key)}: " if isinstance(key, str) else ""


def _laid_out(value: Any, margin: str, step: str) -> str:
    """An item a line, except that a list of plain values stays on one."""
    if isinstance(value, dict) and value:
        items, brackets = list(value.items()), "{}"
    elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
        items, brackets = list(enumerate(value)), "[]"
    else:
        return json.dumps(value)
    inner = margin + step
    lines = ",\n".join(inner + _label(key) + _laid_out(item, inner, step) for key, item in items)
    return f"{brackets[0]}\n{lines}\n{margin}{brackets[1]}"
