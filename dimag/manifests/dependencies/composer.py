"""composer.json."""

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import read_json


def read_composer(text: str, found: Declared) -> None:
    root = read_json(text)
    for name, version in (*root.at("require").items, *root.at("require-dev").items):
        (found.floor if name == "php" else found.package)(name, version.text, version.line)
