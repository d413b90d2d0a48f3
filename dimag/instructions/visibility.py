"""Whether other modules are meant to use a definition."""

import re

from dimag.code.languages import family_of
from dimag.code.lookup import Defined
from dimag.code.names import last_word
from dimag.code.source_files import SourceFiles

_PRIVATE_PLACE = re.compile(r"(?:^|/)(?:_(?!_)[^/]*|internal|private)(?:/|$)")
_PRIVATE_WORD = re.compile(r"\b(?:private|protected|internal|fileprivate)\b")
_LISTED = re.compile(r"(?m)^__all__\b[^=\n]*=\s*[\[(]([^\])]*)")


def is_private(found: Defined, sources: SourceFiles) -> bool:
    if _PRIVATE_PLACE.search(found.path) or any(it.startswith("_") for it in found.owners):
        return True
    definition, family = found.definition, family_of(found.path)
    lines = sources.lines(found.path)
    own = " ".join(lines[definition.first_line - 1 : definition.line])
    heading = own.rpartition(last_word(definition.name))[0]
    top, text = re.escape([*found.owners, last_word(definition.name)][0]), "\n".join(lines)
    if family == "python":
        listed = _LISTED.findall(text)
        return bool(listed) and not re.search(rf"\b{top}\b", " ".join(listed))
    if family == "rust":
        # The methods of a trait have no `pub` of their own.
        return not found.owners and not re.search(r"\bpub\b|macro_export", heading)
    if family == "javascript":
        exporting = rf"\bexports?\b(?:[^\n;(]*|\s*=?\s*(?:type\s*)?\{{[^{{}}]*)\b{top}\b"
        if not re.search(exporting, text):
            return True
    if family in ("c", "cpp"):
        return not found.owners and bool(re.search(r"\bstatic\b", heading))
    if family == "ruby":
        above = (it.strip() for it in reversed(lines[: definition.line - 1]))
        marks = (
            it for it in above if re.match(r"(?:private|protected|public)$|class |module ", it)
        )
        heading += next(marks, "")
    if family == "go":
        return any(it[:1].islower() for it in found.owners)
    return _PRIVATE_WORD.search(heading) is not None
