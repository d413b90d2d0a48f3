"""The stems of words, exactly as the index of memories cuts them."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing

# By default a mark ends a word, which cuts Hindi into its consonants.
TOKENIZER = "porter unicode61 remove_diacritics 2 categories 'L* N* M* Co'"


def stems(words: Iterable[str]) -> dict[str, str]:
    """The stem of each word. SQLite lends its stemmer only through a table."""
    distinct = list(dict.fromkeys(words))
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute(f'CREATE VIRTUAL TABLE given USING fts5(word, tokenize = "{TOKENIZER}")')
        db.execute("CREATE VIRTUAL TABLE cut USING fts5vocab(given, instance)")
        db.executemany("INSERT INTO given (rowid, word) VALUES (?, ?)", enumerate(distinct))
        parts: list[list[str]] = [[] for _ in distinct]
        for at, stem in db.execute("SELECT doc, term FROM cut ORDER BY doc, offset"):
            parts[at].append(stem)
    return {word: " ".join(cut) or word for word, cut in zip(distinct, parts, strict=True)}
