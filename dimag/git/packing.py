"""Writing many objects as one pack. Loose, each would take a block of the disk, and a flush."""

import hashlib
import struct
import zlib
from collections.abc import Sequence

from dimag.git.objects import ObjectKind, WriteError, id_of
from dimag.git.program import Git, GitError
from dimag.model.values import Oid

_TYPES = {"commit": 1, "tree": 2, "blob": 3}


def write_pack(git: Git, kind: ObjectKind, contents: Sequence[bytes], algorithm: str) -> list[Oid]:
    distinct = dict.fromkeys(contents)
    entries = (_header(_TYPES[kind], len(it)) + zlib.compress(it) for it in distinct)
    pack = b"".join([b"PACK", struct.pack(">II", 2, len(distinct)), *entries])
    try:
        git.run("index-pack", "--stdin", stdin=pack + hashlib.new(algorithm, pack).digest())
    except GitError as error:
        raise WriteError(error) from None
    return [id_of(kind, it, algorithm) for it in contents]


def _header(type_number: int, size: int) -> bytes:
    """The type and four bits of the size, then seven bits a byte. The top bit says "more"."""
    parts, size = [type_number << 4 | size & 0x0F], size >> 4
    while size:
        parts[-1] |= 0x80
        parts.append(size & 0x7F)
        size >>= 7
    return bytes(parts)
