"""Each case is some files, and the commands that are found, not found, and beyond telling."""

import json

import pytest

from dimag.git.repository import Repository
from dimag.git.snapshot import IndexSnapshot
from dimag.manifests.files import ManifestFiles
from dimag.manifests.tasks import Lookup, look_up
from dimag.model.errors import UnreadableError
from dimag.model.traits import split_place


def package(**fields):
    return json.dumps(fields)


MAKEFILE = """\
HERE := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
APPS = api web
OUT := $(shell pwd)
include $(HERE)mk/*.mk
-include .env
.PHONY: ghost
setting: X = 1
URL = http://host
define TEXT
quoted: no
endef
a b \\
  c: ; @true
\tinner: no
$(addprefix run-,$(APPS)) $(APPS:%=stop-%):
\t@true
test-%:
\t@true
$(OUT)/bin:
ifeq ($(X),1)
maybe::
endif
"""
CASES = {
    "make": (
        {
            "Makefile": MAKEFILE,
            "mk/lint.mk": "include mk/lint.mk\nlint: # why\n\truff\n",
            "docs/Makefile": b"\xef\xbb\xbfhtml:\r\n\tx\r\n",
        },
        "make a b c, make lint, make run-web, make stop-api, make test-x, make maybe, "
        "make -C docs html, docs :: make html, make -f docs/Makefile html",
        "make ghost, make setting, make quoted, make inner, make html, make URL, make test-, "
        "make a ghost, mk :: make a, make -C gone a",
        "make x/bin, make -C .. a",
    ),
    "make, in the dark": (
        {
            "a/Makefile": "include gone.mk\nx:\n",
            "b/Makefile": "$(eval $(call rule,x))\n",
            "c/Makefile": "%:\n\tsphinx $@\n",
            "d/CMakeLists.txt": "",
            "e/Makefile": "A = $(A) $(A) $(A) $(A)\n$(A):\n",
        },
        "a :: make x",
        "",
        "a :: make y, b :: make x, c :: make x, d :: make x, make -C d/build x, e :: make x",
    ),
    "just": (
        {
            "justfile": "import 'more.just'\nmod docs\nalias t := test\nurl := 'a:b'\n"
            "text := '''\nquoted:\n'''\n[unix]\n@test filter='a:b' *rest: lint\n  inner: x\n",
            "more.just": "import 'justfile'\nlint:\n  ruff\n",
            "docs/mod.just": "build:\n  x\n",
            "own/justfile": "set fallback\nmine:\n",
        },
        "just test x, just t, just lint, just docs::build, just docs build, docs :: just lint, "
        "own :: just lint, just own/mine",
        "just url, just quoted, just inner, just build, just docs gone, gone :: just lint",
        "",
    ),
    "task": (
        {
            "Taskfile.yml": "includes:\n  docs: {taskfile: ./docs, aliases: [d]}\n"
            "  flat: {taskfile: flat.yml, flatten: true, excludes: [no]}\n  far: https://x/y.yml\n"
            "tasks:\n  lint: {aliases: [l], cmds: [x]}\n  'up:*': x\n  own: {internal: true}\n",
            "docs/Taskfile.yml": "tasks: {default: x, build: x}",
            "flat.yml": "tasks: {fmt: x, no: x}",
            "loop/Taskfile.yml": "tasks: &a {x: *a}",
        },
        "task lint l, task docs:build, task d:build, task docs, task fmt, task up:db, "
        "task -d docs build",
        "task cmds, task build, task no, task own, task flat:fmt",
        "task far:x, loop :: task x",
    ),
    "taskipy": (
        {"pyproject.toml": "[tool.taskipy.tasks]\nlint = 'x'\n"},
        "uv run task lint",
        "uv run task test",
        "",
    ),
    "node": (
        {
            "package.json": package(
                workspaces=["apps/*"],
                scripts={"lint": "x"},
                devDependencies={"typescript": "5", "@playwright/test": "1", "@s/web": "*"},
            ),
            "apps/web/package.json": package(name="@s/web", scripts={"dev": "x"}, bin={"w": "w"}),
            "src/x.js": "",
            "bad/package.json": "{",
        },
        "npm run lint, src :: yarn lint, yarn tsc, pnpm playwright, pnpm w, "
        "npm run dev -w apps/web, "
        "pnpm --filter web dev, pnpm -F ./apps/* dev, yarn workspace @s/web dev, pnpm -r dev, "
        "bun --cwd apps/web dev, apps/web :: pnpm -w lint, apps/web :: pnpm tsc, npx tsc, w",
        "npm run dev, npm run tsc, pnpm test, pnpm -r lint, pnpm -F gone dev, "
        "apps/web :: yarn lint",
        "bad :: npm test, npx other, pnpm -F web... lint",
    ),
    "deno": (
        {
            "deno.jsonc": '{"workspace": ["a"], // x\n"tasks": {"dev": "x"}}',
            "a/deno.json": package(name="@s/a", tasks={"own": "x"}),
        },
        "deno task dev, a :: deno task dev, deno task -f a own",
        "deno task own",
        "",
    ),
    "mise": (
        {
            "mise.toml": "[tasks.lint]\nalias = 'l'\nrun = 'x'\n",
            "mise-tasks/test/unit.sh": '#!/bin/sh\n#MISE alias=["u"]\nx\n',
            "mise-tasks/plain": "not executable",
            "web/.mise.toml": "[task_config]\nincludes = ['tasks.toml']\n",
            "web/tasks.toml": "dev = 'x'",
        },
        "mise lint, mise run l, mise run test:unit, mise run u, mise run --cd web dev, "
        "web :: mise run lint",
        "mise run dev, mise run plain",
        "",
    ),
    "python": (
        {
            "pyproject.toml": "[project]\nscripts = {shop = 'a:b'}\ndependencies = ['Ruff>=1']\n"
            "[tool.uv.workspace]\nmembers = ['libs/*']\n[tool.poe]\ninclude = 'more.toml'\n"
            "[tool.pdm.scripts]\nfmt = 'x'\n[tool.hatch.envs.default.scripts]\ncov = 'x'\n"
            "[tool.hatch.envs.docs.scripts]\nserve = 'x'\n",
            "more.toml": "[tool.poe.tasks]\nlint = 'x'\n",
            "libs/a/pyproject.toml": "[tool.poetry.scripts]\ntill = 'a:b'\n",
            "old/setup.cfg": "[options.entry_points]\nconsole_scripts =\n  old = a:b\n",
            "older/setup.py": "setup(entry_points={'console_scripts': ['older=a:b']})",
        },
        "shop, old, older, uv run shop, uv run till, poetry run poe lint, pdm fmt, pdm run shop, "
        "hatch run cov, hatch run docs:serve, hatch run docs:cov, hatch -e docs run serve",
        "gone, uv run old, poe fmt, pdm lint, hatch run serve, hatch run gone:cov",
        "uv run ruff",
    ),
    "tox and nox": (
        {
            "tox.ini": "[tox]\nenvlist = py{311, 312}-{a,b}, c\n[testenv:{lint,docs}]\nx = 1\n",
            "new/pyproject.toml": "[tool.tox.env.type]\n",
            "noxfile.py": "@nox.session(python=['3.12'])\ndef tests(s): ...\n"
            "@nox.session(name='a-b')\ndef ab(s): ...\ndef plain(): ...\n",
        },
        "tox -e lint, tox -e py312-b, tox -e py313, tox -e c, new :: tox -e type, nox -s a-b, "
        "nox -s tests-3.12",
        "tox -e type, nox -s ab, nox -s plain, new :: nox -s tests",
        "tox -e a-b, nox -s tests-3.9",
    ),
    "rake": (
        {
            "Rakefile": "require 'bundler/gem_tasks'\nRSpec::Core::RakeTask.new\n"
            "namespace :db do\n  task :seed do\n    x\n  end\nend\ntask default: :spec\n",
            "rakelib/a.rake": "task 'lint' => :x\n",
            "app/Rakefile": "Rails.application.load_tasks\n",
        },
        "rake db:seed spec default lint release",
        "rake seed, rake db:default",
        "app :: rake db:migrate",
    ),
    "composer and cargo": (
        {
            "composer.json": '{"scripts": {"lint": "x"}, "scripts-aliases": {"lint": ["l"]}}',
            ".cargo/config.toml": "[alias]\nxtask = 'run'\n",
            "Cargo.toml": "[workspace]\nmembers = ['crates/*']\n",
            "crates/a/Cargo.toml": "[package]\nname = 'a'\n[[bin]]\nname = 'x'\n"
            "path = 'src/main.rs'\n",
            "crates/a/src/main.rs": "",
            "crates/a/src/bin/y.rs": "",
        },
        "composer run lint, composer l, crates :: cargo xtask, cargo run --bin x, "
        "cargo run -p a --bin y",
        "composer test, cargo other, cargo run --bin a, cargo run -p b --bin x",
        "",
    ),
    "managers": (
        {
            "package.json": package(packageManager="pnpm@9"),
            "yarn.lock": "",
            "web/package.json": "{}",
            "own/package-lock.json": "",
            "api/uv.lock": "",
        },
        "pnpm, web :: pnpm install, npm --prefix own ci, api :: uv",
        "yarn, own :: pnpm, api :: poetry",
        "uv",
    ),
}


def manifests(repo, files):
    repo.commit(files)
    return ManifestFiles(IndexSnapshot(Repository(repo.path)))


@pytest.mark.parametrize("case", CASES)
def test_a_runner_finds_what_is_defined(repo, case):
    files, *groups = CASES[case]
    files = manifests(repo, files)

    def answer(payload):
        folder, command = split_place(payload)
        try:
            return look_up(files, command, folder or ".").found
        except UnreadableError:
            return None

    wanted = {
        payload: value
        for group, value in zip(groups, (True, False, None), strict=True)
        for payload in filter(None, group.split(", "))
    }
    assert {it: answer(it) for it in wanted if answer(it) != wanted[it]} == {}


def test_a_lookup_names_its_files_and_the_other_tasks(repo):
    files = manifests(repo, {"Makefile": "include a.mk\nx:\n", "a.mk": "y:\n"})
    assert look_up(files, "make z", ".") == Lookup(False, ("Makefile", "a.mk"), ("y", "x"))
    assert look_up(files, "just z", ".") == Lookup(False, (), ())
