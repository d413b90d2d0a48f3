"""What a file is for, as far as its path tells."""

import re
from functools import lru_cache

_VENDORED = re.compile(
    r"(?:^|/)(?:node_modules|vendor|third[_-]party|testdata|_*fixtures?_*|\.venv|site-packages)/"
)
_SIDELINE = re.compile(
    r"(?:^|/)(?:_*tests?_*|testing|e2e|spec|examples?|samples?|docs?|docs_src|_*mocks_*|bench\w*"
    r"|_*snapshots_*|cassettes|androidTest)/|(?:^|/)(?:test_[^/]*|conftest)\.(?:py|sh|rb|c)$|[._](?:test|spec|min)\.\w+$"
)


def is_vendored(path: str) -> bool:
    """Somebody else's code, or a specimen for tests. It says nothing about this project."""
    return _VENDORED.search(path) is not None


@lru_cache(maxsize=1 << 16)  # Lint asks about every file of every commit that it reads.
def is_sideline(path: str) -> bool:
    """Tests, examples and the like, where an old name lives on after the product has lost it."""
    return _SIDELINE.search(path) is not None or is_vendored(path)
