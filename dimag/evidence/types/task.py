"""TASK: a command's runner would find its task, or the project uses its package manager."""

import re
from difflib import get_close_matches

from dimag.evidence import renames, task_trail, user_paths
from dimag.evidence.context import CheckContext
from dimag.evidence.protocol import EvidenceType, Prepared
from dimag.manifests.tasks.command_lines import asserted, respelled
from dimag.manifests.tasks.readers import search_for
from dimag.manifests.tasks.search import TaskSearch, join
from dimag.manifests.tasks.steps import hands_over, has_step, steps_of
from dimag.model.errors import DimError
from dimag.model.evidence import HISTORY, Evidence, Finding, Input, Outcome, Result
from dimag.model.paths import ROOT
from dimag.model.traits import SEPARATOR, split_place

_A_MISSPELLING = 0.75
_STEP = re.compile(r" ~ +(\w[\w:.-]*)\s*$")


class Task(EvidenceType):
    def prepare(self, payload: str, context: CheckContext) -> Prepared:
        payload, step = _without_step(payload)
        place, line = split_place(payload)
        first = asserted(line)[0]
        folder = user_paths.tracked(place, context) if place else ROOT
        if context.snapshot.has_file(folder) or (place and not context.snapshot.tracks(folder)):
            raise DimError(
                f"'{folder}' is not a folder", "Name the folder that the command runs in."
            )
        # Of `pnpm add zod` only pnpm is checked, and the evidence should claim no more.
        return _prepared(folder, first.command if first.is_manager else line, step)

    def check(self, evidence: Evidence, context: CheckContext) -> Outcome:
        folder, line = _parts(evidence)
        searches = _searches(folder, line, context)
        inputs = (Input.content(*{glob: None for it in searches for glob in it.watched}),)
        if not (failed := [search for search in searches if not search.found]):
            if step := _without_step(evidence.payload)[1]:
                return _judge_step(searches[-1], step)._replace(inputs=inputs)
            return Outcome(Result.PASS, "; ".join(map(_describe, searches)), inputs=inputs)
        for search in failed:
            search.require_verdict()
        details, findings = zip(
            *(_failure(it, folder, line, context) for it in failed), strict=True
        )
        is_rival = failed[0].request.is_manager and bool(failed[0].tasks)
        return Outcome(
            Result.FAIL,
            "; ".join(details),
            inputs=inputs if is_rival else HISTORY,
            findings=findings,
        )

    def reanchor(self, evidence: Evidence, context: CheckContext) -> Prepared | None:
        folder, line = _parts(evidence)
        folder = renames.renamed(folder, context) or folder
        for number, search in enumerate(_searches(folder, line, context)):
            if not search.found and (name := _new_name(search, folder, context)):
                line, _ = respelled(line, asserted(line)[number], name) or (line, "")
        step = _without_step(evidence.payload)[1]
        return _prepared(folder, line, step) if (folder, line) != _parts(evidence) else None


def _without_step(payload: str) -> tuple[str, str]:
    found = _STEP.search(payload)
    return (payload[: found.start()], found[1]) if found else (payload, "")


def _judge_step(search: TaskSearch, step: str) -> Outcome:
    steps, path = steps_of(search), search.task.path if search.task else search.home
    task = f"the {search.noun} {search.name} in {path}"
    if has_step(steps, step, search):
        return Outcome(Result.PASS, f"{task} runs {step}")
    if hands_over(steps):
        return Outcome(Result.UNKNOWN, f"{task} does not name {step}, but what it calls may")
    lacking = Finding(path, expected=step)
    return Outcome(Result.FAIL, f"{task} does not run {step}", findings=(lacking,))


def _parts(evidence: Evidence) -> tuple[str, str]:
    place, line = split_place(_without_step(evidence.payload)[0])
    return join(place), line


def _prepared(folder: str, line: str, step: str) -> Prepared:
    line += f" ~ {step}" if step else ""
    return Prepared(line if folder == ROOT else folder + SEPARATOR + line)


def _searches(folder: str, line: str, context: CheckContext) -> list[TaskSearch]:
    return [search_for(request, context.manifests, folder) for request in asserted(line)]


def _new_name(search: TaskSearch, folder: str, context: CheckContext) -> str | None:
    if search.request.is_manager or not search.tasks:
        return None
    return task_trail.new_name(search, folder, context)


def _describe(search: TaskSearch) -> str:
    path = search.task.path if search.task else search.home
    if search.request.is_manager:
        return f"{path} is set up for {search.name}"
    if search.name in search.tasks:
        return f"{path} has the {search.noun} {search.name}"
    return f"{path} provides {search.name}"


def _failure(
    search: TaskSearch, folder: str, line: str, context: CheckContext
) -> tuple[str, Finding]:
    name, finding = search.name, Finding(search.home, expected=search.request.name)
    if search.request.is_manager and search.tasks:
        return search.problem, finding._replace(found=next(iter(search.tasks)))
    if new := _new_name(search, folder, context):
        _, replacement = respelled(line, search.request, new) or ("", None)
        return f"{name} was renamed to {new}", finding._replace(found=new, replacement=replacement)
    if search.home == search.folder and (place := renames.renamed(search.folder, context)):
        return f"{search.folder} was renamed to {place}", finding
    if search.problem:
        return search.problem, finding
    if not context.manifests.has(search.home):
        return f"there is no {search.home} to define {name}", finding
    detail = f"{search.home} has no {search.noun} {name}"
    guesses = get_close_matches(name, search.tasks, n=1, cutoff=_A_MISSPELLING)
    return f"{detail}; did you mean {guesses[0]}?" if guesses else detail, finding


TYPE = Task()
