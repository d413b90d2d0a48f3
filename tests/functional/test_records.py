"""dim import and dim export, with records."""

import json

import pytest
import yaml
from support.world import Repo

RECORDS = [
    {"claim": "Café prices are cents", "kind": "invariant", "paths": ["src/money.py"]},
    {"claim": "One store", "evidence": ["STATIC_CHECK:touch ran", "COMMIT_REF:HEAD:src"]},
]
FILES = {
    "m.yaml": yaml.safe_dump(RECORDS, allow_unicode=True),
    "m.json": json.dumps(RECORDS, indent=1, ensure_ascii=False),
    "m.jsonl": "\n".join(map(json.dumps, RECORDS)),
}
CLAIMS = sorted(record["claim"] for record in RECORDS)


@pytest.mark.parametrize("name", FILES)
def test_one_commit_unapproved_and_safe_to_repeat(repo, name):
    repo.write({name: FILES[name]})
    repo.dim("import", name)
    repo.dim("verify")
    assert not (repo / "ran").exists()
    repo.commit()
    assert "Imported 0 memories; 2 here" in repo.dim("import", name, "--trust-commands").out
    assert repo.sh("git rev-list --count refs/dimag/memories") == "1"
    assert repo.claims() == CLAIMS
    repo.dim("verify")
    assert (repo / "ran").exists()


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-le"),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: (
            text.replace("claim", "Claim").replace("STATIC_CHECK", "static_check").encode()
        ),
        lambda text: f"\n\n{text}\n\n".encode(),
    ],
)
def test_files_as_people_save_them(repo, name, save):
    repo.write({name: save(FILES[name]), f"clean/{name}": FILES[name]})
    repo.dim("import", name)
    assert repo.claims() == CLAIMS
    assert repo.json("import", f"clean/{name}")["added"] == []


def test_blank_records_are_passed_over(repo):
    repo.dim("import", "-", stdin="- claim: A\n-\n- {}\n- claim: ''\n  kind:\n---\nclaim: no\n")
    assert repo.claims() == ["A", "no"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.yaml", "- claim: A\n- kind: skill\n", "line 2: the record has no claim"),
        ("m.yaml", "- claim: A\n\n- claim: B\n  evidnce: x\n", "line 3: unknown key 'evidnce'"),
        ("m.yaml", "- claim: A\n- claim: B\n  paths: [gone]\n", "line 2: no tracked file"),
        ("m.yaml", "- claim: A\n- just text\n", "line 2: a record is not a mapping"),
        ("m.yaml", "- claim: A\n- claim: a: b\n", "line 2: not valid YAML"),
        ("m.json", '[{"claim": "A"},\n\n {"claim": 1}]', "line 3: claim is not text"),
        ("m.json", '{"memories": [\n{"claim": "A", "kind": "x"}]}', "line 2: unknown kind"),
        ("m.jsonl", '{"claim": "A"}\n{"claim": }\n', "line 2: not valid JSON"),
        ("m.jsonl", '{"claim": "A"}\n\n{"claim": "B", "evidence": "X:y"}', "line 3: unknown evid"),
    ],
)
def test_an_error_names_the_line_and_imports_nothing(repo, name, text, message):
    repo.write({name: text})
    assert f"{name}, {message}" in repo.dim("import", name, code=1).err
    assert repo.refs() == ""


@pytest.mark.parametrize("name", FILES)
def test_an_export_restores_whole_where_the_commits_are_unknown(repo, tmp_path, name):
    options = ["-g", "never", "-p", "README.md", "-s", "total", "--pin"]
    repo.remember("Café\n1: [x]", "COMMIT_REF:HEAD:src", "COMMIT_REF:HEAD", options=options)
    repo.dim("refute", repo.remember("null"))
    repo.dim("export", "-o", tmp_path / name)
    other = Repo.create(tmp_path / "other")
    other.dim("import", tmp_path / name)
    assert other.dim("export").out == repo.dim("export").out
    assert repo.json("import", tmp_path / name) == {"schema": 1, "added": [], "known": 2}


def test_a_forgotten_import_stays_forgotten(repo):
    (added,) = json.loads(repo.dim("import", "-", "--json", stdin="claim: A").out)["added"]
    repo.dim("forget", added["id"])
    repo.dim("import", "-", stdin="claim: A")
    assert repo.claims() == []


def test_trusting_a_file_does_not_overturn_a_denial(repo):
    repo.write({"m.yaml": FILES["m.yaml"]})
    repo.dim("import", "m.yaml")
    repo.dim("verify", "--trust", stdin="d\n")
    assert "stays denied" in repo.dim("import", "m.yaml", "--trust-commands").err
    repo.dim("verify")
    assert not (repo / "ran").exists()


def test_an_edited_export_is_not_passed_over_in_silence(repo):
    memory = repo.remember("Claim", options=["-g", "ask-first"])
    edited = repo.dim("export").out.replace("ask-first", "never")
    assert memory in repo.dim("import", "-", stdin=edited).err
