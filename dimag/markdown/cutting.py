"""Cutting a Markdown file into rules that each stand on their own."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode as Node

from dimag.markdown import decisions, fences, kinds, preamble, prose, samples, trees
from dimag.markdown.fences import Content
from dimag.markdown.files import Source
from dimag.markdown.rule import Cell, Form, Lines, Part, Rule
from dimag.model.words import words_for_ids as words

_SIZE = 300
"""The characters that a rule is cut down to, where its sentences allow."""
_SHORT = 160
_LISTS = ("bullet_list", "ordered_list")
_CODE = ("fence", "code_block")
_ABOUT_THE_FILE = re.compile(
    r"(?:this|the following) (?:file|document|guide|section|page) (?:provides|contains|describes"
    r"|gives|helps|explains|outlines|covers|defines|is (?:a|the|for)\b)"
    r"|(?:last updated|date|audience):|welcome to",
    re.I,
)
_CONTENTS = re.compile(r"(?i)(?:table of )?contents")
# A lone tag would make Markdown take all that it wraps for HTML.
_LONE_TAG = re.compile(r"(?m)^</?[A-Za-z][\w-]*(?: [^<>\n]*)?>[ \t]*$")
_SUMMARY = re.compile(r"(?m)^(?:<details>)?<summary>(.*)</summary>[ \t]*$")


def rules_in(source: Source) -> list[Rule]:
    if source.is_decision and decisions.is_withdrawn(source.text):
        return []
    return list(_cut(source.text))


# An import asks twice: once to judge the details, and once to draft the memories.
@lru_cache(maxsize=16)
def _cut(text: str) -> list[Rule]:
    body = preamble.body_of(text)
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    reader, body = _RuleCutter(), samples.blanked(body)
    reader.blocks(Node(parser.parse(_LONE_TAG.sub("", _SUMMARY.sub(r"**\1**", body)))).children, ())
    reader.flush()
    return reader.rules


class _RuleCutter:
    def __init__(self) -> None:
        self.rules: list[Rule] = []
        self._headings: list[tuple[int, str]] = []
        self._opening: Rule | None = None
        """The heading or lead-in that nothing has come under yet."""

    def add(
        self, text: str, lines: Lines, leads: tuple[str, ...], parts: list[Part] | None = None
    ) -> Rule:
        headings = tuple(title for _, title in self._headings)
        is_directed = any(map(kinds.is_directive, (headings + leads)[-1:]))
        instructs = is_directed or kinds.is_imperative(text) or kinds.has_order(text)
        is_slight = len(words(text)) < (2 if leads else 3) and not instructs
        is_contents = any(map(_CONTENTS.fullmatch, headings[-1:] + leads))
        is_minor = is_slight or is_contents or bool(_ABOUT_THE_FILE.match(text))
        parts = [Part(text, Form.PROSE, lines)] if parts is None else parts
        self.rules.append(Rule(text, lines.first, headings, leads, parts, is_minor))
        self.rules[-1].is_titled = bool(headings) and self._headings[0][0] == 1
        self._opening = None
        return self.rules[-1]

    def open(self, text: str, lines: Lines, leads: tuple[str, ...] = ()) -> Rule:
        self._opening = rule = self.add(text, lines, leads)
        rule.is_minor = rule.is_outline = True
        return rule

    def flush(self) -> None:
        """A heading with nothing under it is all there is to say."""
        if self._opening and kinds.has_order(self._opening.text):
            self._opening.is_minor = self._opening.is_outline = False
        self._opening = None

    def blocks(self, nodes: Sequence[Node], leads: tuple[str, ...], *, item: bool = False) -> None:
        waiting = list(nodes)[::-1]
        while waiting:
            node = waiting.pop()
            if node.type == "heading":
                self._heading(int(node.tag[1]), prose.plain(node), _lines(node))
            elif node.type != "paragraph":
                self._block(node, leads)
            elif not item and not leads and waiting and _is_title(node):
                self._heading(7, prose.plain(node), _lines(node))
            elif waiting and _introduces(prose.plain(node), waiting[-1], item=item):
                self._introduced(prose.plain(node), _lines(node), waiting.pop(), leads)
            else:
                self._paragraph(prose.plain(node), _lines(node), leads)

    def _heading(self, level: int, title: str, lines: Lines) -> None:
        if self._headings and self._headings[-1][0] >= level:
            self.flush()
        title = re.sub(r"^(?:\d+(?:\.\d+)*[.)] +|[^\w`]+)", "", title).rstrip(": ")
        is_title = level == 1 and not self._headings
        self._headings = [*(it for it in self._headings if it[0] < level), (level, title)]
        rule = self.open(title, lines)
        if is_title:
            rule.parts = []  # That a file names itself or its project proves nothing.

    def _block(self, node: Node, leads: tuple[str, ...]) -> None:
        if node.type in _LISTS:
            for item in node.children:
                self.blocks(item.children, leads, item=True)
        elif node.type == "blockquote":
            self.blocks(node.children, leads, item=True)
        elif node.type == "table":
            self._table(node, leads)
        elif node.type in _CODE:
            self._fence(node, leads)
        elif node.type == "html_block":
            text = re.sub(r"(?s)<!--.*?(?:-->|\Z)|<(script|style)\b.*?</\1>", "", node.content)
            text = re.sub(r"<[^<>]*>", " ", re.sub(r"</?code>", "`", text))
            self._paragraph(" ".join(text.split()), _lines(node), leads)

    def _paragraph(self, text: str, lines: Lines, leads: tuple[str, ...]) -> None:
        # The later parts of "Label: a long text" are about the same thing.
        label = re.match(r"([^:.]{3,40}): ", prose.without_spans(text))
        for number, passage in enumerate(prose.passages(text, _SIZE)):
            more = (text[: label.end(1)],) if label and number else ()
            self.add(passage, lines, leads + more)

    def _introduced(self, lead: str, lines: Lines, node: Node, leads: tuple[str, ...]) -> None:
        *earlier, last = prose.passages(lead, _SIZE)
        self._paragraph(" ".join(earlier), lines, leads)
        opening = last.rstrip(".:")
        if (whole := _in_a_line(node)) and len(opening + whole) <= _SIZE * 4 // 3:
            parts = [Part(last, Form.PROSE, lines), *_parts_of(node)]
            rule = self.add(f"{opening}: {whole}", lines, leads, parts)
            rule.is_command = node.type in _CODE and _content(node) is Content.COMMANDS
        elif node.type in _CODE and _content(node) is Content.EXAMPLE:
            parts = [Part(last, Form.PROSE, lines), *_parts_of(node)]
            rule = self.add(f"{opening}.", lines, leads, parts)
            rule.is_minor |= len(words(opening)) < 5 and not kinds.has_order(opening)
        else:
            *before, phrase = prose.sentences(last)
            self._paragraph(" ".join(before), lines, leads)
            # Its items quote only the end of a long one.
            is_long = len(phrase) > (_SHORT if phrase.endswith(":") else _SHORT // 2)
            (self.add if is_long else self.open)(phrase, lines, leads)
            self._block(node, (*leads, phrase.rstrip(".:")))

    def _fence(self, node: Node, leads: tuple[str, ...]) -> None:
        first, content = _code_lines(node).first, _content(node)
        if content is Content.TREE:
            self._tree(trees.entries(node.content.splitlines()), first, leads)
        elif content is Content.COMMANDS:
            for step, lines in _steps(node):
                text = _shortened(_said(step))
                self.add(text, lines, leads, _in_step(step, lines, first)).is_command = True
        elif self.rules and not self._opening:
            self.rules[-1].parts += _parts_of(node)
        else:
            code = prose.quoted(_shortened(" ".join(node.content.split()), _SHORT))
            rule = self.add(f"For example: {code}", _code_lines(node), leads, _parts_of(node))
            rule.is_minor = True

    def _tree(self, entries: list[trees.TreeRow], first: int, leads: tuple[str, ...]) -> None:
        """An entry with a remark is a rule. Those without make one for each folder."""
        bare: dict[str, list[Part]] = {}
        for entry in entries:
            lines = Lines(first + entry.row, first + entry.row)
            if entry.remark:
                parts = [_place(entry, lines), Part(entry.remark, Form.PROSE, lines)]
                self.add(f"{prose.quoted(entry.path)}: {entry.remark}", lines, leads, parts)
            else:
                bare.setdefault(entry.folder, []).append(_place(entry, lines))
        for folder, inside in bare.items():
            listed = ", ".join(prose.quoted(part.text) for part in inside)
            text = f"{prose.quoted(folder) if folder else 'The layout'} has {listed}."
            rule = self.add(_shortened(text), inside[0].lines, leads, inside)
            rule.is_minor = rule.is_outline = True

    def _table(self, node: Node, leads: tuple[str, ...]) -> None:
        head, *rows = (row for part in node.children for row in part.children)
        titles = [prose.plain(cell) for cell in head.children]
        firsts = [row.children[0].children[0].content.replace("`", "") for row in rows]
        is_tree = any(re.search("[├└]", first) for first in firsts)
        drawn = {entry.row: entry for entry in trees.entries(firsts)} if is_tree else {}
        for number, row in enumerate(rows):
            subject, *cells = map(prose.plain, row.children)
            pairs = [(title, cell) for title, cell in zip(titles[1:], cells, strict=False) if cell]
            named = len(titles) > 2 or kinds.has_order(" ".join(titles[1:]))
            rest = "; ".join(
                f"{title}: {cell}" if named and title else cell for title, cell in pairs
            )
            lines = _lines(row)
            whole = ": ".join(filter(None, (subject, rest)))
            placed = _cells([(titles[0], subject), *pairs], whole)
            parts = [Part(whole, Form.PROSE, lines, cells=placed)]
            if entry := drawn.get(number):
                subject = prose.quoted(entry.path)
                parts = [_place(entry, lines), Part(rest, Form.PROSE, lines)]
            if named and kinds.has_order(titles[0]):
                subject = f"{titles[0]}: {subject}"
            text = (" — " if named else ": ").join(filter(None, (subject, rest)))
            self.add(_shortened(text, _SIZE * 2), lines, leads, parts)


def _cells(pairs: list[tuple[str, str]], row: str) -> tuple[Cell, ...]:
    """From the end, since a title comes before its cell and may have the same words."""
    found, end = [], len(row)
    for title, text in reversed(pairs):
        end = row.rfind(text, 0, end)
        found.append(Cell(title, text, end))
        end -= len(title) + 2 if title and row.endswith(f"{title}: ", 0, end) else 0
    return tuple(reversed(found))


def _lines(node: Node) -> Lines:
    return Lines(node.map[0] + 1, node.map[1]) if node.map else Lines(1, 1)


def _code_lines(node: Node) -> Lines:
    first, last = _lines(node)
    return Lines(first + (node.type == "fence"), last)


def _is_title(paragraph: Node) -> bool:
    """A short line in bold, which serves as a heading."""
    parts = [
        it for it in paragraph.children[0].children if it.type != "text" or it.content.strip(":")
    ]
    text = prose.plain(paragraph)
    is_bold = len(parts) == 1 and parts[0].type == "strong"
    return is_bold and len(text.split()) <= 4 and not text.endswith((".", "!"))


def _introduces(text: str, following: Node, *, item: bool) -> bool:
    if not text or following.type not in (*_LISTS, *_CODE, "table"):
        return False
    is_open = len(text) < _SHORT // 2 and text[-1] not in ".!?。"
    return text.endswith((":", "\uff1a")) or is_open or (item and following.type in _LISTS)


def _in_a_line(node: Node) -> str | None:
    """A list of fragments or steps, or a little code, as the end of a sentence."""
    if node.type in _CODE:
        if _content(node) is Content.COMMANDS:
            steps = fences.steps(node.content)
            said = ["; ".join(map(prose.quoted, it.commands)) for it in steps]
            remarks = [f" ({it.remark})" if it.remark else "" for it in steps]
            return "; ".join(map(str.__add__, said, remarks)) if len(steps) <= 4 else None
        code = node.content.strip()
        return prose.quoted(code) if code and "\n" not in code else None
    if node.type not in _LISTS:
        return None
    if any([it.type for it in item.children] != ["paragraph"] for item in node.children):
        return None
    items = [prose.plain(item).rstrip(".;,") for item in node.children]
    if node.type == "ordered_list":
        return "; ".join(f"({number}) {item}" for number, item in enumerate(items, 1))
    are_fragments = all(len(item.split()) <= 6 and not kinds.has_order(item) for item in items)
    return "; ".join(items) if are_fragments else None


def _content(node: Node) -> Content:
    return fences.content_of(node.info, node.content)


def _parts_of(node: Node) -> list[Part]:
    """Of code, or of a list of plain items."""
    if node.type in _LISTS:
        return [Part(prose.plain(item), Form.PROSE, _lines(item)) for item in node.children]
    if _content(node) is not Content.COMMANDS:
        return [Part(node.content, Form.CODE, _code_lines(node))]
    first = _code_lines(node).first
    return [part for step, lines in _steps(node) for part in _in_step(step, lines, first)]


def _steps(node: Node) -> Iterator[tuple[fences.Step, Lines]]:
    first, last = _code_lines(node)
    steps = fences.steps(node.content)
    ends = [*(first + step.row - 1 for step in steps[1:]), last]
    return ((step, Lines(first + step.row, end)) for step, end in zip(steps, ends, strict=False))


def _in_step(step: fences.Step, lines: Lines, top: int) -> list[Part]:
    script = Part("\n".join(step.commands), Form.COMMAND, lines, step.folder)
    # A remark stands beside its command, or just above it.
    return [script, Part(step.remark, Form.PROSE, Lines(max(top, lines.first - 1), lines.first))]


def _said(step: fences.Step) -> str:
    commands = "; ".join(map(prose.quoted, step.commands))
    where = f" (in {prose.quoted(step.folder)})" if step.folder else ""
    return (
        f"{step.remark.rstrip('.:')}: {commands}{where}"
        if step.remark
        else f"Run {commands}{where}"
    )


def _place(entry: trees.TreeRow, lines: Lines) -> Part:
    return Part(entry.name, Form.PLACE, lines, entry.folder)


def _shortened(text: str, size: int = _SIZE) -> str:
    if len(text) <= size:
        return text
    start = text[:size].rsplit(" ", 1)[0]
    return f"{start} …{'`' * (start.count('`') % 2)}"
