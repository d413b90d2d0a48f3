"""Seeded properties of editing clients' files."""

import json
import tomllib
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from dimag.install.clients import server_entry
from dimag.install.clients.catalogue import CLIENTS
from dimag.install.clients.json_config import JsonConfig
from dimag.install.clients.toml_config import TomlConfig
from dimag.model.errors import FormatError

PLAIN = {"command": "dim", "args": ["mcp", "--text-only"]}
CODEX = CLIENTS["codex"]._replace(entry={}, settings={})


# The editors, on generated files.

NAMES = st.sampled_from(["a", "mcpServers", "dimag", "//", "é", 'q"'])
TEXTS = st.text("a\\\"'/*#,=[]{}\n é\u2028", max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(-1e30, 1e30) | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=10,
)
GAPS = st.sampled_from(["", "", " ", "\n", "\r\n\t", "\n  ", ' // ", } \n', "/* ],\n// */"])


def as_jsonc(draw, value):
    def spaced(text):
        return draw(GAPS) + text + draw(GAPS)

    if isinstance(value, dict):
        items = [f"{as_jsonc(draw, key)}:{as_jsonc(draw, item)}" for key, item in value.items()]
    elif isinstance(value, list):
        items = [as_jsonc(draw, item) for item in value]
    else:
        return spaced(json.dumps(value, ensure_ascii=draw(st.booleans())))
    opener, closer = "{}" if isinstance(value, dict) else "[]"
    comma = "," if items and draw(st.booleans()) else ""
    return spaced(opener + ",".join(items) + comma + draw(GAPS) + closer)


def only_grew(before, after):
    rest = iter(after)
    return all(char in rest for char in before)


@settings(max_examples=300)
@given(st.dictionaries(NAMES, VALUES, max_size=3), VALUES, st.data())
def test_putting_into_jsonc_changes_that_value_alone(content, value, data):
    before = as_jsonc(data.draw, content)
    config = JsonConfig("file", before)
    assert config.data == content
    keys, holder = (), content
    while True:
        is_list = isinstance(holder, list)
        key = data.draw(st.integers(0, len(holder)) if is_list else NAMES)
        keys += (key,)
        is_new = key == len(holder) if is_list else key not in holder
        if is_new or not isinstance(holder[key], dict | list):
            break
        holder = holder[key]
    holder[slice(key, key + 1) if is_list else key] = [value] if is_list else value
    config.put(keys, value)
    assert json.dumps(config.data) == json.dumps(content)
    assert not is_new or only_grew(before, config.text)


@settings(max_examples=500)
@given(VALUES, st.data())
def test_damaged_json_is_read_as_the_standard_library_reads_it_or_refused(value, data):
    text = json.dumps(value)
    at = data.draw(st.integers(0, len(text)))
    text = text[:at] + data.draw(st.text('{}[]",:\\/*0-.e\n', max_size=2)) + text[at + 1 :]
    try:
        expected = json.loads(text)
    except ValueError:
        with suppress(FormatError):
            config = JsonConfig("file", text)
            assert config.extras or not text.strip()
    else:
        assert JsonConfig("file", text).data == expected


TOML_VALUES = st.sampled_from(
    [
        *("1", "1979-05-27 07:32:00", '"a # \\" ]"', "'C:\\'", '""', "''''a'''''"),
        *('"""\n[mcp_servers.dimag]\ncommand = "\\\n  x"""""', "[\n  [1], # ]\n  {a = '}'},\n]"),
    ]
)
TOML_ENTRIES = st.fixed_dictionaries(
    {},
    optional={
        "command": TOML_VALUES,
        "env": st.dictionaries(st.just("command"), TOML_VALUES),
        "args": TOML_VALUES,
        "a.]=": TOML_VALUES,
    },
)
TOML_SERVERS = st.dictionaries(st.sampled_from(["dimag", "z"]), TOML_ENTRIES)
TOML_FILES = st.fixed_dictionaries(
    {}, optional={"model": TOML_VALUES, "mcp_servers": TOML_SERVERS, "tui": TOML_SERVERS}
)


def as_toml(draw, content):
    """Each table is drawn as a header, as dotted keys or inline."""

    def dotted(keys):
        quotes = [draw(st.sampled_from(["'", '"', "" if "." not in key else '"'])) for key in keys]
        dot = draw(st.sampled_from([".", " . "]))
        return dot.join(quote + key + quote for quote, key in zip(quotes, keys, strict=True))

    def pairs(table, prefix=()):
        for key, value in table.items():
            if isinstance(value, str):
                yield f"{dotted((*prefix, key))} = {value}"
            elif value and draw(st.booleans()):
                yield from pairs(value, (*prefix, key))
            else:
                yield f"{dotted((*prefix, key))}={{{', '.join(pairs(value))}}}"

    def section(table, keys):
        below = [key for key in table if isinstance(table[key], dict) and draw(st.booleans())]
        own = list(pairs({key: value for key, value in table.items() if key not in below}))
        if keys and (own or not below or draw(st.booleans())):
            yield f"[ {dotted(keys)}]"
        yield from own
        for key in below:
            yield from section(table[key], (*keys, key))

    around = st.sampled_from(["{}", "  {} ", "{} # it's [a]", '\n# a = "\n{}'])
    text = "\n".join(draw(around).format(line) for line in section(content, ()))
    return (text + draw(st.sampled_from(["", "\n"]))).replace(
        "\n", draw(st.sampled_from(["\n", "\r\n"]))
    )


@settings(max_examples=500)
@given(TOML_FILES, st.data())
def test_merging_into_toml_changes_our_entry_alone(content, data):
    before = as_toml(data.draw, content)
    expected = tomllib.loads(before)
    entry = expected.setdefault("mcp_servers", {}).setdefault("dimag", {})
    replaces = bool(PLAIN.keys() & entry.keys())
    entry.update(PLAIN)
    config = TomlConfig("file", before)
    server_entry.merge(config, CODEX)
    after = config.text
    assert tomllib.loads(after) == expected
    assert replaces or only_grew(before, after)
    assert after.count("# it's") == before.count("# it's")
    assert "\r" not in before or after.count("\n") == after.count("\r\n")
    server_entry.merge(config, CODEX)
    assert config.text == after
