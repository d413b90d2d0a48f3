"""Telling a rule's kind from its wording, and from what it stands under."""

import re
from collections.abc import Sequence

from dimag.markdown import doubts, prose
from dimag.model.memory import Kind, Level

# An order opens a clause: "Never log tokens" is one, and "the cache never expires" is not.
_CLAUSE = r"(?:^\W*|[.:;!,—(] ?| [-\u2013] |\b(?:and|but|so|please|you|should) )"
_ASKING = re.compile(
    r"\bask(?: \w+){0,2} (?:first|before)\b|\bask for (?:permission|approval|confirmation)"
    r"|\b(?:without|unless|until)(?: \w+){0,3} (?:ask(?:ing|ed|s)|permission|approval|confirm\w+)"
    r"|\b(?:confirm|check) with\b.*\b(?:before|first)\b"
    r"|\b(?:get|requires?|needs?) (?:\w+ )?approval",
    re.I,
)
_ORDER = re.compile(
    rf"(?P<never>(?i:{_CLAUSE}(?:never|do not|don['\u2019]?ts?)\b"
    r"(?! (?:forget|hesitate|worry|need))"
    r"|\b(?:must (?:not|never)|forbidden|prohibited|not allowed|under no circumstances)\b)"
    r"|\b(?:NEVER|DO NOT)\b)"
    rf"|(?i:{_CLAUSE}always\b(?!-)|\b(?:you must|must always)\b)|\b(?:ALWAYS|MUST)\b"
)
_MUST_NOT = re.compile(r"(?i)you must (?:not|never)\b")
_IMPERATIVE = re.compile(
    r"\W*(?:use|prefer|avoid|keep|follow|add|write|run|put|name|make|create|include|ensure|update"
    r"|check|only|no|place|pass|return|import|document|treat|read|push|open|set|call|extend|be"
    r"|implement|remove|move|edit|verify|preserve|do|favou?r|stay|fail|fix|handle|wrap|pin|sort"
    r"|squash|rebase|delete|reuse|validate|indent|skip|stop|think|let|leave|try|minimi[sz]e) +\S",
    re.I,
)
# What may come before the main clause: a label such as "Important:", or a condition.
_OPENER = re.compile(
    r"\W*?(?:(?:when(?:ever)?|if|unless|before|after|while|once|during|in|inside|for|on)\b"
    r"[^,.;:]*[,:]|(?:\w+ly|also|however),|[^\s,.;:]+(?: [^\s,.;:]+){0,2}?(?::| [-\u2013—])) ",
    re.I,
)
_CLAUSE_END = re.compile(
    r"[.:;!?](?: |$)|—| [-\u2013]+ |, (?:and|but|so|as|since|because|which|then)\b| but "
    r"|(?:,| and| or| so) (?=(?:you |please )?(?:never|do not|don['\u2019]?t|always|ask|must)\b)",
    re.I,
)
_ASIDE = re.compile(r" ?\([^()]*\)")
_DIRECTING_TITLE = re.compile(
    r"(?i)(?:do['\u2019]?s?|use|prefer(?:red)?|required|banned)$|(?:.* to )?avoid\b|anti-?patterns"
)
_BANNING_TITLE = re.compile(r"(?i)\b(?:not to do|to never do)\b")
_MIXED_TITLE = re.compile(r"(?i)\bdo['\u2019]?s?\W+(?:and\W+)?don")
_INSTRUCTION = re.compile(
    r"(?:^|[.:;,] )(?:use|prefer|avoid|keep|follow|add|write|run|put|name|make|create"
    r"|include|ensure|update|check|only|no|when|if|before|after|place|pass|return|import|document"
    r"|treat|read|push|open|set|call|extend|implement|remove|move|edit|verify|preserve|do)\b"
    r"|\b(?:should|must|required?)\b",
    re.I,
)
_BY_WORDING = {
    Kind.FAILED_APPROACH: r"\bwe (?:have )?tried\b|\b(?:did not|didn't) work\b|\bwas reverted\b",
    Kind.TODO_CONTEXT: r"^(?:todo|fixme)\b|\bnot yet (?:impl|supp|migr)|\bwork in progress\b",
    Kind.DECISION: r"\bwe (?:have )?(?:chose|decided|picked|opted)\b|\bwe use\b.*\bbecause\b",
    Kind.INVARIANT: r"\binvariant|\bmust (?:stay|remain|match|be kept)\b|\bin sync\b",
    Kind.GOTCHA: r"\b(?:gotcha|beware|careful|watch out|silently|flaky)\b|^(?:warning|caution)\b",
}
_BY_TITLE = {
    Kind.GOTCHA: r"gotcha|pitfall|caveat|troubleshoot|known issue|common (?:issue|mistake)|quirk",
    Kind.DECISION: r"\bdecisions?\b",
    Kind.INVARIANT: r"invariant",
    Kind.TODO_CONTEXT: r"\btodo\b|roadmap|future work",
    Kind.SKILL: r"\bcommands?\b|^how to|^(?:adding|running|releasing)\b|\bset ?up\b",
    Kind.CONVENTION: r"style|convention|naming|standards|formatting|commit|pull request",
}
_DESCRIBING = re.compile(r"(?i)architect|structure|layout|overview|component|design|modules|\bflow")
_COMMAND_ONLY = re.compile(r"[^`.]{0,50}`+[^`]*`+[^`]{0,40}")


def level_of(text: str) -> Level | None:
    """None unless the wording is sure."""
    return _sounds_like(doubts.without_idle_words(text))


def _sounds_like(text: str) -> Level | None:
    """By the leading clause alone, since agents read the level in front of the whole rule."""
    rest = _ASIDE.sub("", prose.without_spans(text))
    while True:
        clause, opener = _CLAUSE_END.split(rest, maxsplit=1)[0], _OPENER.match(rest)
        if _ASKING.search(clause):
            return Level.ASK_FIRST
        is_order = is_imperative(clause) and not _ORDER.match(clause)
        if order := _ORDER.search(clause):
            # "Use tabs NEVER spaces" tells what to do.
            if (ban := _MUST_NOT.search(clause, order.start())) and ban.start() < order.end():
                return Level.NEVER
            return Level.ALWAYS if not order["never"] else None if is_order else Level.NEVER
        if is_order or not opener:
            return None
        rest = rest[opener.end() :]


def has_order(text: str) -> bool:
    """Whether any clause says never, always or ask first."""
    bare = prose.without_spans(text)
    return bool(_ASKING.search(bare) or _ORDER.search(bare))


def is_imperative(text: str) -> bool:
    return not text.startswith("`") and _IMPERATIVE.match(text) is not None


def is_directive(title: str) -> bool:
    """Whether a heading or lead-in makes an instruction of whatever is under it.

    The cuts between rules, and so their ids, rest on this and on `has_order`: never change them.
    """
    return bool(_DIRECTING_TITLE.match(title) or _level_under(title))


def classify(
    text: str, above: Sequence[str], *, is_command: bool, is_about_code: bool
) -> tuple[Kind, Level | None]:
    """`above` has the headings and lead-ins, from the outermost in."""
    if level := level_of(text) or (_inherited(text, above[-1]) if above else None):
        return Kind.GUARDRAIL, level
    bare = prose.without_spans(text)
    if kind := _first(_BY_WORDING, bare):
        return kind, None
    span = prose.SPAN.search(text) if _COMMAND_ONLY.fullmatch(bare) else None
    if is_command or (span and re.fullmatch(r"[a-z./]\S+ [^=(]+", span[2])):
        return Kind.SKILL, None
    # The first heading is the file's title, which fits any rule.
    titles = above[1:] or above
    for title in reversed(titles):
        if kind := _first(_BY_TITLE, title):
            return kind, None
    describes = is_about_code or any(map(_DESCRIBING.search, titles))
    instructs = _INSTRUCTION.search(bare) or has_order(text) or any(map(is_directive, above[-1:]))
    is_fact = describes and not instructs
    return Kind.ARCHITECTURE if is_fact else Kind.CONVENTION, None


def _inherited(text: str, title: str) -> Level | None:
    if doubts.permits(text):
        return None
    level = _level_under(doubts.without_idle_words(title))
    asks = level is Level.NEVER and level_of(f"Never {text}") is Level.ASK_FIRST
    return Level.ASK_FIRST if asks else level


def _level_under(title: str) -> Level | None:
    if _MIXED_TITLE.search(title):
        return None
    return Level.NEVER if _BANNING_TITLE.search(title) else _sounds_like(title)


def _first(patterns: dict[Kind, str], text: str) -> Kind | None:
    return next((kind for kind, it in patterns.items() if re.search(it, text, re.I)), None)
