"""What the hooks say."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from dimag.model.memory import Staleness
from dimag.model.text import only_if
from dimag.recall.prose import MAX_CAVEAT, one_line

if TYPE_CHECKING:
    from dimag.instructions.lint import LintFinding
    from dimag.verify.check_change import Affected

# Clients move longer context to a file, and show the model only its start.
MAX_BYTES = 9000
_LIST_BYTES, _PLACES = 3000, 4


def notes(subject: str, text: str) -> str:
    preface = f"The team's notes on {subject}, from dimag, checked against the code just now:"
    return only_if(text, f"{preface}\n\n{text}")


def corrections(findings: Sequence["LintFinding"]) -> str:
    title = "## Corrections: the code no longer agrees with these lines of your instructions"
    return only_if(findings, "\n".join([title, *_fitted(map(_line, findings), "dim lint")]))


def after_an_edit(broken: Sequence["Affected"]) -> str:
    title = "dimag checked the team's memories after this edit, and your changes break these:"
    listed = _fitted(map(_break, broken), "dim check --unstaged")
    return only_if(broken, "\n".join([title, *listed]))


def refusal(broken: Sequence["Affected"], lines: Sequence["LintFinding"]) -> str:
    parts = [
        "Before you stop: dimag finds that your work in this session has broken what the team "
        "relies on.",
        *_fitted(map(_break, broken), "dim verify"),
        *_fitted((f"{_line(it)}. Mend the code, or update that line." for it in lines), "dim lint"),
        "If the user asked for exactly this, say so in your answer. You will not be asked again.",
    ]
    return only_if(broken or lines, "\n".join(parts))


def _line(finding: "LintFinding") -> str:
    return "- " + one_line(f"{finding.file}:{finding.line}: {finding.message}")[: 2 * MAX_CAVEAT]


def _break(item: "Affected") -> str:
    memory, is_violated = item.memory, item.cause is Staleness.VIOLATED
    level = f"{memory.level.upper()}: " if memory.level else ""
    place = item.presence.place_of(item.outcomes[0][0].label)
    facts = one_line("; ".join(filter(None, (memory.short_id, place))))
    lines = [f"- [{item.cause}".upper() + f"] {level}{one_line(memory.claim)} ({facts})"]
    for piece, outcome in item.outcomes:
        quoted = [f"{it.place}: {it.text}" for it in outcome.findings if it.text][:_PLACES]
        what = f"`{piece.command}` fails" if piece.is_command else outcome.detail
        places = [it.place for it in outcome.findings[:_PLACES] if it.path not in what]
        said = what + only_if(places and not quoted, f" ({', '.join(places)})")
        lines += [f"  {one_line(it)[:MAX_CAVEAT]}" for it in (said, *quoted)]
    propose = f"`memory_propose` with updates={memory.short_id}, or `dim propose --updates`"
    if is_violated:
        step = "The rule stands, so mend the code. Only if the rule itself is meant to change, "
        step += f"propose the update: {propose}."
    elif place and memory.follows_its_file:
        step = f"If that is intended, update {one_line(place)}. Otherwise mend the code."
    else:
        step = f"If that is intended, propose the update: {propose}. Otherwise mend the code."
    return "\n".join([*lines, f"  {step}"])


def _fitted(entries: Iterable[str], command: str) -> list[str]:
    kept, left, room = list[str](), 0, _LIST_BYTES
    for entry in entries:
        room -= len(entry.encode(errors="replace"))
        if room < 0 and kept:
            left += 1
        else:
            kept.append(entry[:_LIST_BYTES])
    return [*kept, *[f"({left} more; `{command}` lists them.)"] * bool(left)]
