"""Rules about the source that an import contract cannot state."""

import ast
from collections import Counter

from support.world import ROOT

from dimag.model.traits import TRAITS

MODULES = {
    path.relative_to(ROOT / "dimag").as_posix(): ast.parse(path.read_text())
    for path in (ROOT / "dimag").rglob("*.py")
}


def nodes(*kinds):
    found = ((path, node) for path, tree in MODULES.items() for node in ast.walk(tree))
    return [(path, node) for path, node in found if isinstance(node, kinds)]


def test_no_two_classes_share_a_name():
    names = Counter(node.name.lstrip("_") for _, node in nodes(ast.ClassDef))
    assert [name for name, number in names.items() if number > 1] == []


def test_no_file_compares_the_names_of_evidence_types():
    assert [
        (path, part.value)
        for path, node in nodes(ast.Compare, ast.MatchValue, ast.Set)
        for part in ast.walk(node)
        if isinstance(part, ast.Constant) and part.value in TRAITS
    ] == []


def test_only_the_git_package_writes_command_lines():
    assert [
        (path, node.lineno)
        for path, node in nodes(ast.Attribute)
        if not path.startswith("git/") and ast.unparse(node.value).rpartition(".")[2] == "git"
    ] == []


def test_each_type_has_one_row_and_one_file():
    files = {path.stem.upper() for path in (ROOT / "dimag/evidence/types").glob("[a-z]*.py")}
    assert files == set(TRAITS)
