"""Whether a decision record says that it no longer holds."""

import re

_REPLACED = r"super[sc]e{1,2}ded|replaced|obsoleted"
_OVER = (
    rf"(?:{_REPLACED}|deprecated|rejected|withdrawn|obsolete|abandoned|retired|revoked|declined"
    r"|reverted|reversed|cancell?ed|outdated|no longer (?:valid|applies|applicable|in force))"
)
_DATE = r"(?:[\d/.-]+\W+)?"
# A template has these with nothing filled in.
_FILLED = r"(?!(?:[ _-]by)?\W*(?:none|n/?a|nothing|null|tbd|no|false)\b)(?![ _-]by\W*$)"
_STATUS = re.compile(r"\W*(?:\d\W+)?(?:(?:current|decision|adr) )?status(?=\W*$|\s*[:|=—-])")
_VERDICT = re.compile(
    rf"(?:^\W*|[,;(→>.] ?| [—\u2013-] |\b(?:now|then|later) ){_DATE}{_OVER}(?![a-z]){_FILLED}"
    r"(?! (?:in part|partly|partially|alternatives?|options?)\b)"
)
_NOTICE = re.compile(
    rf"\W*(?:(?:note|warning|update|important)\W+)?{_DATE}"
    rf"(?:this (?:adr|decision|record|document|proposal)(?: record)? "
    rf"(?:is|was|has been) (?:now )?{_OVER}"
    rf"(?! in part)|super[sc]e{{1,2}}ded(?=[ _-]by\b){_FILLED})"
)
_LABEL = re.compile(
    rf"^\W*{_OVER}(?:\W*$|:| by \W*(?:adr|\d))|[\[(]{_OVER}(?:[\])]| by )| [—-] {_OVER}$"
)
_NOT_SAID = re.compile(r"(?s)<!--.*?(?:-->|\Z)|~~[^~\n]+~~|```.*?(?:```|\Z)")
_UNTICKED, _TICK = re.compile(r"(?:\[ \]|☐)[^\n\[☐☑☒]*"), re.compile(r"\[x\](?![(\[])")
_OF_ANOTHER = re.compile(r"\b(?:super[sc]edes|replaces|amends|deprecates|obsoletes)\b[^|;]*")
_ABOUT_ITSELF = re.compile(r"\b(?:links?|related|updates?|history|notes?|metadata)\b")


def is_withdrawn(text: str) -> bool:
    """By its status, by a label on its title, or by a notice such as "Superseded by ADR 7"."""
    section, is_status, column = "", False, None
    said = _TICK.sub("", _UNTICKED.sub("", _NOT_SAID.sub("", text.lower())))
    for line in re.sub(r"\*|(?<![a-z])_|_(?![a-z])", "", said).split("\n"):
        line, cells = line.strip(), [it.strip() for it in line.split("|")]
        if is_heading := line.startswith("#"):
            section = line if line.startswith("##") else ""
            is_status = is_status and bool(_LABEL.search(line))
        if column is not None and len(cells) > column and _VERDICT.search(cells[column]):
            return True
        column = cells.index("status") if "status" in cells and not section else column
        column = column if len(cells) > 1 else None
        line = _OF_ANOTHER.sub("", line)
        if field := _STATUS.match(line):
            line = line[field.end() :]
            is_status = not re.search(r"\w", line)
        if (field or is_status) and _VERDICT.search(line):
            return True
        if not section and _LABEL.search(line) and (is_heading or _VERDICT.match(line)):
            return True
        if _NOTICE.match(line) and (
            not section or _ABOUT_ITSELF.search(section) or "this " in line
        ):
            return True
        # Under a heading, all is the status. After a bare label, only the next line is.
        is_status &= bool(field or _STATUS.match(section) or not re.search(r"\w", line))
    return False
