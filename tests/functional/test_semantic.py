"""Search by meaning, with the real model."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.world import Repo

PHOTOS = "Apply the EXIF orientation first, or uploaded photos come out rotated"
VAT = "VAT is computed per line item and rounded half up"
SECRETS = "Secrets live in the vault, and reach pods through `zxq_mount`"
OFFLINE = "HF_HUB_OFFLINE=1"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The folder that a real `dim init --semantic` downloads to."""
    top = tmp_path_factory.mktemp("model")
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env = {"HF_HOME": str(top / "hf")} | env
    subprocess.run(["git", "init", "-q"], cwd=top, env=env, check=True)
    command = [sys.executable, "-m", "dimag", "init", "--no-hooks", "--semantic"]
    done = subprocess.run(command, cwd=top, env=env, capture_output=True, text=True, check=False)
    if "cannot download" in done.stderr or "needs the semantic extra" in done.stderr:
        pytest.skip(f"the model cannot be had: {done.stderr}")
    assert done.returncode == 0, done.stderr
    return Path(Repo(top).sh("git config dimag.semanticModel"))


@pytest.fixture
def shop(repo, model):
    repo.dim("import", "-", stdin=json.dumps([{"claim": it} for it in (PHOTOS, VAT, SECRETS)]))
    assert f"with the model in {model}." in repo.dim("init", "--semantic", model).out
    return repo


def recalled(repo, *args):
    return [memory["claim"] for memory in repo.json("recall", *args)["memories"]]


def vectors(repo):
    with closing(sqlite3.connect(repo / ".git/dimag/vectors.sqlite")) as db:
        return {vector for (vector,) in db.execute("SELECT vector FROM vectors")}


def test_meaning_finds_what_words_do_not(shop):
    assert recalled(shop, "pictures show up sideways") == [PHOTOS]
    assert recalled(shop, "sales tax calculation") == [VAT]
    assert recalled(shop, "sales tax calculation", "-k", "decision") == []
    assert recalled(shop, "weather forecast widget") == recalled(shop, '"*') == []
    assert recalled(shop, "VAT \udcff " + "rounded per line item " * 2000)[0] == VAT
    assert shop.json("brief", "--task", "sales tax")["in_scope"][0]["claim"] == VAT
    assert "✓ search    by words and meaning" in shop.dim("doctor").out


def test_words_still_find_names_scope_and_evidence(shop):
    shop.remember("Keep it short", "CONTAINS:src/store.py :: sqlite3")
    assert recalled(shop, "zxq")[0] == SECRETS
    assert recalled(shop, "sqlite3")[0] == "Keep it short"


def test_vectors_follow_the_claims(shop):
    memory = shop.remember("Bicycles are parked in the cellar")
    assert recalled(shop, "where to leave my bike") == ["Bicycles are parked in the cellar"]
    shop.dim("update", memory, "--claim", "Lunch is served at noon")
    assert recalled(shop, "where to leave my bike") == []
    assert len(vectors(shop)) == 4
    shop.dim("refute", memory)
    assert recalled(shop, "midday meal") == []
    assert recalled(shop, "midday meal", "--all") == ["Lunch is served at noon"]
    shop.write({".git/dimag/vectors.sqlite": b"damaged" * 1000})
    assert recalled(shop, "sales tax calculation") == [VAT]


def test_purge_erases_the_vector(shop):
    before, memory = vectors(shop), shop.remember("The door code is under the mat")
    recalled(shop, "door")
    (vector,) = vectors(shop) - before
    shop.dim("purge", memory, "--yes")
    assert not [it for it in (shop / ".git/dimag").glob("*.*") if vector[:64] in it.read_bytes()]
    assert recalled(shop, "sales tax calculation") == [VAT]


def test_once_it_is_there_nothing_is_downloaded(shop, model):
    assert str(model) in shop.sh(f"{OFFLINE} dim init --semantic")
    shop.dim("uninstall")
    assert recalled(shop, "sales tax calculation") == []
    assert str(model) in shop.sh(f"HF_HUB_CACHE={model.parents[2]} {OFFLINE} dim init --semantic")
    loaded = shop.sh("PYTHONPROFILEIMPORTTIME=1 dim recall sales tax")
    assert (VAT in loaded, "onnxruntime" in loaded, "huggingface" in loaded) == (True, True, False)


def test_hooks_never_load_the_model(shop):
    script = (
        "import sys; from dimag import Project; from dimag.recall.search import about\n"
        "from dimag.recall.similar import similar\n"
        "p = Project(); p.verify_for_hook(); p.brief(['src'], max_tokens=60)\n"
        "with p._open() as s: similar(s, about(s, 'rotated photos', 3)[0].memory)\n"
        "print({'numpy', 'onnxruntime', 'tokenizers'} & set(sys.modules))"
    )
    assert shop.sh("python -", stdin=script) == "set()"


@pytest.mark.parametrize(
    "harm", ["rm -r m", "echo > m/onnx/model_quantized.onnx", "echo {} > m/tokenizer.json"]
)
def test_a_broken_model_leaves_words_and_one_warning(shop, model, harm):
    shutil.copytree(model, shop / "m", ignore=shutil.ignore_patterns("model.onnx"))
    shop.dim("init", "--semantic", "m")
    shop.sh(f"chmod -R u+w m; {harm}")
    warning, found = shop.sh("dim recall photos").splitlines()
    assert ("searching by words alone" in warning, PHOTOS in found) == (True, True)
    (problem,) = [it for it in shop.json("doctor", code=1)["checks"] if it["health"] == "problem"]
    assert (problem["topic"], "dim init --semantic" in problem["remedy"]) == ("search", True)


def test_without_a_model_nothing_is_turned_on(repo, home):
    pytest.importorskip("tokenizers")
    assert "there is no folder" in repo.dim("init", "--semantic", "nowhere", code=1).err
    assert "has no ONNX model" in repo.dim("init", "--semantic", "src", code=1).err
    said = repo.sh(f"HF_HUB_CACHE={home}/hf {OFFLINE} dim init --semantic", code=1)
    assert ("cannot download" in said, "--semantic FOLDER" in said) == (True, True)
    assert "✓ search    by words; `dim init --semantic` adds meaning" in repo.dim("doctor").out


def test_without_the_extra_words_still_work(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert "pip install '.[semantic]'" in repo.dim("init", "--semantic", code=1).err
    repo.remember(VAT)
    repo.sh("git config dimag.semanticModel src")
    ran = repo.dim("recall", "vat")
    assert (VAT in ran.out, ran.err.count("needs the semantic extra")) == (True, 1)
