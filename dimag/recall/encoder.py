"""Running the model that turns a sentence into a vector. Importing this takes a while."""

import os
from collections.abc import Sequence
from pathlib import Path

# onnxruntime reads this as it starts, and would otherwise report to its maker.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy
import onnxruntime
from tokenizers import Tokenizer

from dimag.model.words import spelled_out

_MAX_TOKENS = 256
_MAX_CHARACTERS = 20 * _MAX_TOKENS


class Encoder:
    def __init__(self, weights: Path, vocabulary: Path, identity: str) -> None:
        self.identity = identity
        """Changes when the model's files do."""
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # For one sentence, more threads only spin.
        options.log_severity_level = 4  # Its errors are raised too.
        self._model = onnxruntime.InferenceSession(
            str(weights), options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [it.name for it in self._model.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(vocabulary)).compile()
        self.size = len(self.encode("A first sentence shows that it works."))
        """Of a vector, in bytes."""

    def encode(self, text: str) -> bytes:
        """One text at a time, since in a quantised model the others of a batch would affect it."""
        plain = spelled_out(text[:_MAX_CHARACTERS]).encode(errors="replace").decode()
        *tokens, end = self._tokenizer.encode(plain, padding=None, truncation=None).ids
        ids = numpy.array([[*tokens[: _MAX_TOKENS - 1], end]], dtype=numpy.int64)
        given = {
            "input_ids": ids,
            "attention_mask": numpy.ones_like(ids),
            "token_type_ids": numpy.zeros_like(ids),
        }
        by_token = self._model.run(None, {name: given[name] for name in self._inputs})[0][0]
        mean = by_token.mean(axis=0)
        return bytes((mean / numpy.linalg.norm(mean)).astype(numpy.float32).tobytes())

    def cosines(self, text: str, vectors: Sequence[bytes]) -> list[float]:
        wanted = numpy.frombuffer(self.encode(text), numpy.float32)
        matrix = numpy.frombuffer(b"".join(vectors), numpy.float32).reshape(-1, len(wanted))
        return list(numpy.nan_to_num(matrix @ wanted).tolist())
