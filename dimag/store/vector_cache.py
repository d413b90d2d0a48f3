"""The vectors of claims, kept so that the model reads each claim once."""

import hashlib
from collections.abc import Callable, Sequence
from functools import partial
from sqlite3 import Connection

from dimag.git.repository import Repository
from dimag.store.database import Database, Warn, transaction

_SCHEMA = "CREATE TABLE vectors (key BLOB PRIMARY KEY, vector BLOB)"
_VERSION = 1
# A first run that is interrupted keeps what it has done, and nobody waits long for the lock.
_BATCH = 200


class VectorCache:
    def __init__(self, repo: Repository, warn: Warn) -> None:
        self.database = Database(repo.shared_folder / "vectors.sqlite", _SCHEMA, _VERSION, warn)

    def vectors(
        self, claims: Sequence[str], model: str, size: int, encode: Callable[[str], bytes]
    ) -> list[bytes]:
        """One of `size` bytes for each claim. Those of other claims and models are dropped."""
        keys = [_key(model, claim) for claim in claims]
        known = self.database.use(partial(_read, size))
        if unused := known.keys() - set(keys):
            self.database.use(partial(_drop, unused))
        missing = [it for it in dict(zip(keys, claims, strict=True)).items() if it[0] not in known]
        for start in range(0, len(missing), _BATCH):
            made = {key: encode(claim) for key, claim in missing[start : start + _BATCH]}
            self.database.use(partial(_write, made))
            known |= made
        return [known[key] for key in keys]


def _key(model: str, claim: str) -> bytes:
    return hashlib.sha256(f"{model}\0{claim}".encode(errors="replace")).digest()


def _read(size: int, db: Connection) -> dict[bytes, bytes]:
    sound = "typeof(vector) = 'blob' AND length(vector) = ?"
    return dict(db.execute(f"SELECT key, vector FROM vectors WHERE {sound}", (size,)))


def _drop(keys: set[bytes], db: Connection) -> None:
    db.execute("PRAGMA secure_delete = ON")  # Much of a claim can be read back from its vector.
    with transaction(db):
        db.executemany("DELETE FROM vectors WHERE key = ?", ((key,) for key in keys))


def _write(vectors: dict[bytes, bytes], db: Connection) -> None:
    with transaction(db):
        db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())
