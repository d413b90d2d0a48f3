"""go.mod and go.work."""

from dimag.manifests.settings.tree import Datum, Shape, does_not_parse, refuse_conflict


def read(path: str, text: str) -> list[Datum]:
    refuse_conflict(path, text)
    root = Datum(Shape.MAPPING, 1)
    block: list[str] = []
    for number, line in enumerate(text.split("\n"), 1):
        words = [it.strip('"`') for it in line.partition("//")[0].replace("(", " ( ").split()]
        match block + words:
            case _ if words == [")"]:
                block = []
            case [verb, "("]:
                block = [verb]
            case [("go" | "module" | "toolchain") as verb, value]:
                root.children[verb] = Datum(Shape.QUOTED, number, value)
            case ["require", module, version]:
                required = root.section("require", number)
                required.children[module] = Datum(Shape.QUOTED, number, version)
            case [("use" | "tool") as verb, item]:
                items = root.children.setdefault(verb, Datum(Shape.LIST, number))
                items.append(Datum(Shape.QUOTED, number, item))
    if block:
        raise does_not_parse(path, None, f"its {block[0]} block is not closed")
    return [root]
