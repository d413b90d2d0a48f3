import shlex

import pytest

from dimag.manifests.tasks import Invocation, invocations, is_task_file

LINES = {
    "make -j 4 lint V=1 test": ["make lint", "make test"],
    "make -sC docs html": ["make -C docs html"],
    "make html --directory=docs -f x.mk": ["make --directory docs -f x.mk html"],
    "CI=1 sudo -u ada env X=1 make lint": ["make lint"],
    "make": [],
    "make '<target>'": [],
    "make -C '$DIR' lint": [],
    "just test unit": ["just test"],
    "just --list": [],
    "task lint test -- -v": ["task lint", "task test"],
    "npm run build -w web -- --watch": ["npm", "npm -w web run build"],
    "npm --prefix web test": ["npm --prefix web", "npm --prefix web test"],
    "npm ci": ["npm"],
    "npm install -g x": [],
    "npm publish": [],
    "npm run lint --if-present": [],
    "npx shop": [],
    "npx -y just build": ["just build"],
    "pnpm install": ["pnpm"],
    "pnpm add -g x": [],
    "pnpm dlx x": [],
    "pnpm --filter web test -r": ["pnpm", "pnpm --filter web test"],
    "pnpm -r build": ["pnpm", "pnpm -r build"],
    "pnpm exec tsc": ["pnpm"],
    "corepack enable": [],
    "corepack pnpm install": ["pnpm"],
    "yarn": ["yarn"],
    "yarn make": ["yarn", "yarn make"],
    "yarn global add x": [],
    "yarn workspace web build": ["yarn", "yarn workspace web build"],
    "yarn workspaces foreach -A run build": ["yarn", "yarn workspaces foreach run build"],
    "bun test": ["bun"],
    "bun run src/index.ts": [],
    "bun run build": ["bun", "bun run build"],
    "deno task dev": ["deno task dev"],
    "deno fmt": [],
    "mise run --cd web a ::: b": ["mise run --cd web a", "mise run --cd web b"],
    "mise install": [],
    "mise exec node@20 -- make lint": ["make lint"],
    "uv sync --all-extras": ["uv"],
    "uv tool install x": [],
    "uv run --group dev shop --help": ["uv", "uv run shop"],
    "uv run python -m shop": ["uv"],
    "uv run --with x x": ["uv"],
    "uv run --directory api make lint": ["uv --directory api", "uv run --directory api make lint"],
    "uvx ruff": [],
    "uvx nox -s lint": ["nox -s lint"],
    "poetry run poe lint": ["poetry", "poe lint"],
    "python -m tox run -e lint,py311": ["tox -e lint", "tox -e py311"],
    "nox -s lint tests -- -x": ["nox -s lint", "nox -s tests"],
    "hatch run +py=3.12 test:cov": ["hatch run test:cov"],
    "bundle exec rake db:seed[1]": ["rake db:seed"],
    "bundle exec rspec": [],
    "composer install": [],
    "composer lint": ["composer lint"],
    "cargo +nightly xtask dist": ["cargo xtask"],
    "cargo run --release -p cli --bin shop -- x": ["cargo run -p cli --bin shop"],
    "cargo test": [],
    "sudo shop serve": ["shop"],
    "./gradlew build": [],
    "mvn verify": [],
    "": [],
}


@pytest.mark.parametrize(("line", "commands"), LINES.items())
def test_what_a_line_asks_for(line, commands):
    found = invocations(shlex.split(line))
    assert [it.command for it in found] == commands
    for it in found:
        assert it in invocations(shlex.split(it.command))


def test_only_some_words_are_sure_to_be_tasks():
    assert invocations(["yarn", "build"]) == [
        Invocation("yarn", "yarn", is_manager=True, is_sure=True),
        Invocation("yarn build", "build", is_manager=False, is_sure=False),
    ]
    lines = ["make x", "npm run x", "pnpm test", "uv run x", "cargo x", "x"]
    assert [invocations(line.split())[-1].is_sure for line in lines] == [True] * 3 + [False] * 3


def test_endless_wrappers_end():
    assert invocations(["sudo"] * 5000) == []


def test_task_files():
    assert all(map(is_task_file, ["a/Makefile", "x.mk", "Taskfile.dist.yml", "mise-tasks/lint"]))
    assert not any(map(is_task_file, ["src/make.py", "docs/mise.md", "config.toml"]))
