"""Queries beyond English."""

import unicodedata

import pytest

CLAIMS = [
    "Die Übersetzung liegt im Ordner",
    "किताब की कीमत पैसे में रखें",
    "कुतुब कम काम",
    "价格必须含税计算",
    "캐시는 만료되지 않는다",
    "データベースを開く",
    "Đường dẫn tuyệt đối",
    "Die Straße ist Pflicht",
    "ห้ามใช้ทศนิยม",
]


@pytest.mark.parametrize("stored", ["NFC", "NFD"])
def test_a_word_finds_its_claim_and_no_other(repo, stored):
    claims = [unicodedata.normalize(stored, it) for it in CLAIMS]
    repo.dim("import", "-", stdin="".join(f"- claim: {it}\n" for it in claims))
    wanted = {"Übersetzung": 0, "ubersetzung": 0, "किताब": 1, "कीमत": 1, "काम": 2, "कातिब": None}
    wanted |= {"税": 3, "价": 3, "算": 3, "含税": 3, "锁": None, "캐시": 4, "データ": 5}
    wanted |= {"ﾃﾞｰﾀ": 5, "tuyet": 6, "STRASSE": 7, "ทศนิยม": 8}
    for query, at in wanted.items():
        for typed in ("NFC", "NFD"):
            found = repo.json("recall", unicodedata.normalize(typed, query))["memories"]
            assert [it["claim"] for it in found] == ([] if at is None else [claims[at]]), query
