"""Gemfiles and gemspecs, as far as their calls have literal arguments."""

import re

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import line_finder

_STRING = r"""(?:"[^"\n]*+"|'[^'\n]*+'|%q<[^<>\n]*+>)"""
_COMMENT = re.compile(rf"({_STRING})|#[^\n]*|^=begin\b(?s:.*?)(?:^=end|\Z)", re.MULTILINE)
_CALL = re.compile(
    r"(?:(?:^|[;{|]|\bthen|\bdo)[ \t]*+(gem|ruby|eval_gemfile)"
    r"|\.(add_(?:runtime_|development_)?dependency|required_ruby_version))\b"
    r"[ \t=]*+(?:Gem::Requirement\.new)?(?:\(\s*+)?"
    rf"((?:[\[ \t]*+{_STRING}(?:\.freeze)?\]?(?:[ \t]*+,\s*+)?)*+)([\w:]*+)",
    re.MULTILINE,
)


def read_gems(text: str, found: Declared) -> None:
    text = _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    line_of = line_finder(text)
    for call in _CALL.finditer(text):
        verb, line, after = call[1] or call[2], line_of(call.start()), call[4]
        words = [word.removeprefix("%q")[1:-1] for word in re.findall(_STRING, call[3])]
        is_option = after.startswith(":") or after.endswith(":")
        versions = [word.replace("#{", "${") for word in words]
        versions += [f"${after}"] if after and not is_option and not _ends(call[3]) else []
        if verb in ("ruby", "required_ruby_version"):
            if words:  # Otherwise it reads a toolchain file, which is a witness itself.
                found.floor("ruby", ", ".join(versions), line)
        elif not words or "#{" in words[0] or verb == "eval_gemfile":
            found.computed(line)
        else:
            found.package(words[0], ", ".join(versions[1:]), line)


def _ends(arguments: str) -> bool:
    return not arguments.rstrip().endswith(",")
