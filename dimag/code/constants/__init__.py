"""The values that source code gives to constants, fields, enum members and parameters."""

from collections import defaultdict

from dimag.code.constants import declarations, dialects
from dimag.code.constants.expressions import Evaluator
from dimag.code.constants.mutations import Mutations
from dimag.code.definitions.walk import Found
from dimag.code.languages import Language
from dimag.code.names import dotted
from dimag.code.nodes import Node, text
from dimag.code.parsing import ParsedFile
from dimag.manifests.settings.keys import KeyedDatum, Settings
from dimag.manifests.settings.tree import Datum, Shape, settled
from dimag.model.errors import UnreadableError

_HAS_VALUE = frozenset({"constant", "field", "macro", "update"})


def constants_in(path: str, source: str, language: Language) -> Settings:
    file = _ConstantsFile(source, language)
    if file.outline.is_broken:
        raise UnreadableError(f"{path}:{file.outline.flaws[0][0]} does not parse")
    if language.family in dialects.FAMILIES:
        return _NamespacedSettings(path, file, language.family)
    return Settings(path, [file.tree()], file.outline.flawed_words)


class _NamespacedSettings(Settings):
    """Its keys leave out namespaces, which a move may change. One that is typed may have them."""

    def __init__(self, path: str, file: "_ConstantsFile", family: str) -> None:
        unread = file.outline.flawed_words
        super().__init__(path, [file.tree()], unread | {it.lstrip("$") for it in unread})
        self._family = family
        self._namespaces = {it.name.removesuffix(it.bare) for it in file.definitions}

    def find(self, key: str, *, is_whole: bool = False) -> list[KeyedDatum]:
        if found := super().find(key, is_whole=is_whole):
            return found
        key = dotted(key, self._family).replace(".Companion.", ".")
        keys = [key.removeprefix(it) for it in ("", *sorted(self._namespaces))]
        if self._family == "php":
            keys += [marked for it in keys for marked in _with_a_dollar(it)]
        find = super().find
        return next(filter(None, (find(it, is_whole=is_whole) for it in keys)), [])


def _with_a_dollar(key: str) -> list[str]:
    """`Job.tries` may be `Job.$tries`, and `limits.a` may be `$limits.a`."""
    parts = key.split(".")
    return [".".join([*parts[:n], f"${it}", *parts[n + 1 :]]) for n, it in enumerate(parts[:2])]


class _ConstantsFile(ParsedFile):
    def __init__(self, source: str, language: Language) -> None:
        super().__init__(source.encode(errors="replace"), language)
        if language.family in dialects.FAMILIES:
            self._drop_namespaces()
        self._mutations = Mutations(self._source, self._root, self._family, self._found)
        self._flawed = {n for first, last in self.outline.flaws for n in range(first, last + 1)}
        self._values: dict[str, Datum] = {}
        self._assigned: dict[str, list[Found]] = defaultdict(list)
        for it in self._found:
            if it.kind in _HAS_VALUE or (it.kind == "type" and declarations.value_of(it.at)):
                self._assigned[it.name].append(it)

    def _drop_namespaces(self) -> None:
        """Unless only they tell two names apart."""
        found = self._found
        if len({it.bare for it in found}) == len({it.name for it in found}):
            self._found = [it._replace(name=it.bare) for it in found]

    def tree(self) -> Datum:
        root = Datum(Shape.MAPPING, 1)
        defaults: dict[tuple[str, str], list[Datum]] = defaultdict(list)
        types: list[Datum] = []
        for it in self._found:
            *owners, name = it.name.split(".")
            line = self._line(it.at.start_byte)
            if it.kind in ("function", "method", "prototype"):
                evaluator = self._evaluator(it.name)
                for parameter, default in declarations.defaults_of(it.at):
                    defaults[it.name, parameter].append(evaluator.value(default))
            elif it.name in self._assigned:
                # An object's members came with it, unless they are assigned afterwards.
                if not (declarations.is_member(it.at) and ".".join(owners) in self._assigned):
                    self._section(root, owners, line).children[name] = self._value(it.name)
            elif it.kind in ("class", "type"):
                owner = self._section(root, [*owners, name], line)
                types += [owner] if it.kind == "type" else []
                for member in map(text, declarations.unscoped_members(it.at)):
                    owner.children[member] = self._resolve(it.name, member) or _unknown(line)
        for alias in (it for it in types if it.shape is Shape.MAPPING and not it.children):
            alias.shape = Shape.COMPUTED
        for (function, parameter), values in defaults.items():
            # Beside the tree, so that a method does not count as a member of its class.
            owner = root.section(function, values[0].line)
            owner.children[parameter] = settled(values)
        return root

    def _section(self, root: Datum, names: list[str], line: int) -> Datum:
        for name in names:
            root = root.children.setdefault(name, Datum(Shape.MAPPING, line))
        return root

    def _value(self, name: str) -> Datum:
        if name not in self._values:
            assigned = self._assigned[name]
            # It stands while the value is worked out, which ends a cycle.
            self._values[name] = _unknown(self._line(assigned[0].at.start_byte))
            if any(it.kind != "update" for it in assigned):
                value = settled([self._assigned_value(it) for it in assigned])
                if not self._is_mutated(name, value):
                    self._values[name] = value
        return self._values[name]

    def _is_mutated(self, name: str, value: Datum) -> bool:
        if value.is_container:
            return self._mutations.change_container(name)
        return value.shape is Shape.QUOTED and self._mutations.change_string(name)

    def _assigned_value(self, found: Found) -> Datum:
        line, evaluator = self._line(found.at.start_byte), self._evaluator(found.name)
        if found.kind == "update" or line in self._flawed:
            return _unknown(line)
        if value := declarations.value_of(found.at):
            if found.kind == "macro":
                return evaluator.macro(value)
            return evaluator.value(value, iota=declarations.iota_of(found.at))
        if counted := declarations.counted_from(found.at):
            return evaluator.counted(*counted, line)
        return _unknown(line)

    def _evaluator(self, name: str) -> Evaluator:
        kind = dialects.DialectEvaluator if self._family in dialects.FAMILIES else Evaluator
        return kind(self._family, self._line_of, lambda other: self._resolve(name, other))

    def _line_of(self, node: Node) -> int:
        return self._line(node.start_byte)

    def _resolve(self, user: str, name: str) -> Datum | None:
        """What a bare name means in the definition of `user`."""
        scope = user.split(".")[:-1]
        # In these languages a field is never reached by its bare name from further in.
        depths = {"javascript": [0], "python": [len(scope), 0]}.get(self._family)
        for depth in depths or range(len(scope), -1, -1):
            candidate = ".".join([*scope[:depth], name])
            if candidate in self._assigned and candidate != user:
                return self._value(candidate)
        return None


def _unknown(line: int) -> Datum:
    return Datum(Shape.COMPUTED, line)
