"""What the types that are written `globs :: regex` share."""

from dimag.evidence import renames, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Prepared
from dimag.evidence.search import Query, Searcher
from dimag.model.errors import DimError
from dimag.model.evidence import HISTORY, Evidence, Finding, Input
from dimag.model.paths import alternatives, fixed_part, join_globs
from dimag.model.traits import SEPARATOR


class RegexEvidence(EvidenceType):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        typed = Query.parse(payload)
        whole = payload.partition(SEPARATOR)[0].strip()
        # One name with spaces in it needs no quotes.
        one_name = (
            " " in whole
            and not whole.count("..")
            and context.snapshot.under(context.prefix + whole)
        )
        globs = tuple(
            f"!{user_paths.from_root(glob[1:], context)}"
            if glob[0] == "!"
            else user_paths.tracked(glob, context)
            for glob in ([whole] if one_name else typed.globs)
        )
        query = Query(globs, typed.regex)
        if not Searcher.of(context).files(query):
            raise DimError(
                f"{join_globs(globs)} leaves no file to look in",
                "Check the exclusions. Symlinks and submodules are not followed.",
            )
        return Prepared(str(query))

    def announce(self, evidence: Evidence, context: CheckContext) -> None:
        Searcher.of(context).expect(Query.parse(evidence.payload))

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        query = Query.parse(evidence.payload)
        moved = followed(query, context)
        # What is gone for good is dropped, as long as something is left to look in.
        gone = {finding.path for finding in blind_spots(moved, context)}
        kept = (
            it
            for glob in moved.globs
            for it in (_by_folder(glob) if gone & {*_by_folder(glob)} else [glob])
        )
        left = tuple(glob for glob in kept if glob not in gone)
        if any(glob[0] != "!" for glob in left):
            moved = Query(left, query.regex)
        return Prepared(str(moved)) if moved != query else None

    def paths(self, evidence: Evidence) -> list[str]:
        return Query.parse(evidence.payload).included

    def pattern(self, evidence: Evidence) -> str | None:
        return Query.parse(evidence.payload).regex


def followed(query: Query, context: CheckContext) -> Query:
    """The same search, with each glob where its files have been renamed to."""

    def follow(glob: str) -> list[str]:
        places = {it: renames.renamed(it, context) for it in _by_folder(glob)}
        return [place or it for it, place in places.items()] if any(places.values()) else [glob]

    signed = (("!", glob[1:]) if glob[0] == "!" else ("", glob) for glob in query.globs)
    return Query(tuple(sign + it for sign, glob in signed for it in follow(glob)), query.regex)


def blind_spots(query: Query, context: CheckContext) -> list[Finding]:
    """The globs that no longer match any file, each with where its files went."""
    searcher = Searcher.of(context)
    gone = [glob for glob in query.included if not searcher.files(Query((glob,), query.regex))]
    user_paths.require_visible(gone, context)
    # A choice in braces need never have matched, so only history shows that it has stopped.
    choices = (it for glob in query.included if glob not in gone for it in _by_folder(glob))
    moved = [it for it in choices if renames.was_there(fixed_part(it), context)]
    return [renames.missing(glob, context) for glob in (*gone, *moved)]


def inputs_of(query: Query, context: CheckContext) -> tuple[Input, ...]:
    """Once a place that it names is empty, a result also rests on where files went."""
    places = (fixed_part(it) for glob in query.included for it in _by_folder(glob))
    in_place = all(map(context.snapshot.under, places))
    return (Input.content(*query.globs),) if in_place else HISTORY


def _by_folder(glob: str) -> list[str]:
    """`{src,lib}/*.py` as two globs, since each folder can move on its own."""
    choices = alternatives(glob)
    return choices if len(set(map(fixed_part, choices))) > 1 else [glob]
