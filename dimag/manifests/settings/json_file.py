"""JSON, with or without comments."""

from dimag.manifests.jsonc import JsonNode, NotJsonError, Parser
from dimag.manifests.settings.tree import Datum, Shape, does_not_parse, line_finder, scalar


def read(path: str, text: str) -> list[Datum]:
    line_of = line_finder(text)

    def convert(node: JsonNode) -> Datum:
        line = line_of(node.start)
        if isinstance(node.value, dict | list):
            shape = Shape.LIST if isinstance(node.value, list) else Shape.MAPPING
            children = {str(name): convert(child) for name, child in node.children.items()}
            return Datum(shape, line, children=children)
        if isinstance(node.value, str):
            return scalar(node.value, line, Shape.QUOTED)
        written = text[node.start : node.end]
        return Datum(Shape.BARE if written.isalpha() else Shape.NUMBER, line, written)

    try:
        root = Parser(text).document()
    except NotJsonError as error:
        raise does_not_parse(path, line_of(error.offset), error.problem) from None
    return [convert(root)] if root else []
