"""Refusing evidence that does not catch the counter-examples that come with it."""

from collections.abc import Sequence

from dimag.evidence import user_paths
from dimag.evidence.context import CheckContext
from dimag.model.errors import DimError
from dimag.model.evidence import Evidence
from dimag.session import Session
from dimag.verify.counters import CounterExample, trial


def from_root(typed: Sequence[str], context: CheckContext) -> list[str]:
    examples = map(CounterExample.parse, typed)
    return [str(it._replace(path=user_paths.from_root(it.path, context))) for it in examples]


def prove(counters: Sequence[str], pieces: Sequence[Evidence], session: Session) -> list[str]:
    """Gives a note for each that could not be tried."""
    notes = []
    for example in map(CounterExample.parse, counters):
        caught_by, doubts, is_untried = trial(example, pieces, session)
        if caught_by:
            continue
        if is_untried:
            notes.append(f"the counter-example could not be tried: {doubts[0]}")
        elif doubts:
            raise DimError(
                f"with the counter-example in {example.path}, there is no verdict ({doubts[0]})",
                "Nothing was stored. Give text that is valid at the end of that file, or name a "
                "new file.",
            )
        else:
            raise DimError(
                f"the evidence still passes with `{example.text}` added to {example.path}"
                if pieces
                else "there is no evidence to catch the counter-example",
                "Nothing was stored. Mend the evidence, or give an example that breaks the claim.",
            )
    return notes
