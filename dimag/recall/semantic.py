"""Search by meaning: getting the model, turning it on, and asking it."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from dimag.model.errors import DimError
from dimag.model.memory import Memory
from dimag.session import Session

if TYPE_CHECKING:
    from dimag.recall.encoder import Encoder

SETTING = "dimag.semanticModel"
# The ONNX export of sentence-transformers/all-MiniLM-L6-v2. The floors were measured on this one.
_MODEL, _REVISION = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
_VOCABULARY = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_INSTALL = "Run `pip install '.[semantic]'` in your clone of dimag."
_MEND = (
    f"Run `dim init --semantic` to download the model, or name a folder with {_VOCABULARY} and "
    f"{_WEIGHTS[0]} from {_MODEL}."
)


def model_folder(session: Session) -> Path | None:
    """None unless search by meaning is on."""
    folder = session.repo.config.get(SETTING)
    return session.repo.root / os.path.expanduser(folder) if folder else None


def enable(session: Session, folder: Path | None) -> str:
    """Returns where the model is. The setting changes only once the model has been seen to work."""
    _require("numpy", "onnxruntime", "tokenizers")
    folder = Path(os.path.abspath(folder)) if folder else _at_hand(session) or _downloaded()
    encoder = load(folder)
    session.repo.config.set(SETTING, str(folder))
    _vectors(session, encoder, session.index.all())
    return str(folder)


def cosines(session: Session, text: str) -> list[tuple[Memory, float]] | None:
    """How near in meaning each memory is to the text. None if there is no model to ask."""
    if not (folder := model_folder(session)):
        return None
    try:
        encoder = load(folder)
    except DimError as error:
        session.warn(f"searching by words alone: {error.message}. {error.hint}")
        return None
    memories = session.index.all()
    found = encoder.cosines(text, _vectors(session, encoder, memories))
    return list(zip(memories, found, strict=True))


def load(folder: Path) -> "Encoder":
    """It reads those files, and never the network."""
    _require("numpy", "onnxruntime", "tokenizers")
    if not os.path.isdir(folder):
        raise DimError(f"there is no folder {folder}", _MEND)
    weights = next((folder / name for name in _WEIGHTS if os.path.isfile(folder / name)), None)
    if weights is None or not os.path.isfile(folder / _VOCABULARY):
        raise DimError(f"{folder} has no {_VOCABULARY if weights else 'ONNX model'}", _MEND)
    try:
        files = (weights, folder / _VOCABULARY)
        identity = repr([(str(it), it.stat().st_size, it.stat().st_mtime_ns) for it in files])
        return _encoder(*files, identity)
    except ImportError as error:
        raise DimError(f"the semantic extra is broken ({_reason(error)})", _INSTALL) from error
    except Exception as error:  # Neither library has a class of its own for all its errors.
        raise DimError(f"the model in {folder} does not load ({_reason(error)})", _MEND) from error


@lru_cache(maxsize=1)  # The MCP server answers many queries.
def _encoder(weights: Path, vocabulary: Path, identity: str) -> "Encoder":
    from dimag.recall.encoder import Encoder

    return Encoder(weights, vocabulary, identity)


def _vectors(session: Session, encoder: "Encoder", memories: Sequence[Memory]) -> list[bytes]:
    from dimag.store.vector_cache import VectorCache

    cache, claims = VectorCache(session.repo, session.warn), [it.claim for it in memories]
    with closing(cache.database):
        return cache.vectors(claims, encoder.identity, encoder.size, encoder.encode)


def _at_hand(session: Session) -> Path | None:
    folder = model_folder(session)
    return folder if folder and _works(folder) else None


def _works(folder: Path) -> bool:
    with suppress(DimError):
        return bool(load(folder))
    return False


def _downloaded() -> Path:
    """Into Hugging Face's own cache, which every clone on the machine shares."""
    _require("huggingface_hub")
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download

    def fetch(*, again: bool) -> Path:
        vocabulary, _ = (
            hf_hub_download(_MODEL, name, revision=_REVISION, token=False, force_download=again)
            for name in (_VOCABULARY, _WEIGHTS[0])
        )
        return Path(vocabulary).parent

    try:
        folder = fetch(again=False)
        return folder if _works(folder) else fetch(again=True)
    except Exception as error:  # Those of the HTTP library come through too.
        raise DimError(
            f"cannot download {_MODEL} ({_reason(error)})",
            f"Try again, or put its {_VOCABULARY} and {_WEIGHTS[0]} in a folder, and run "
            "`dim init --semantic FOLDER`.",
        ) from error


def _require(*modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise DimError("search by meaning needs the semantic extra", _INSTALL)


def _reason(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")[:200] or type(error).__name__
