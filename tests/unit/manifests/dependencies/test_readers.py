"""Each case is a file, and what it declares as `line name version`. A floor has `floor` last."""

import pytest

from dimag.manifests.dependencies.linking import linked
from dimag.manifests.dependencies.readers import reader_of

CASES = {
    "package.json": (
        """{"dependencies": {"zod": "^3.22.1", "old": "npm:new@2"},
        "peerDependencies": {"react": "^17 || ^18"}, "overrides": {"tar": "6"},
        "engines": {"node": ">=20"}, "packageManager": "pnpm@9.1.0+sha512.ab"}""",
        "1 zod ^3.22.1; 1 new 2; 1 old 2; 2 react ^17 || ^18; 3 node >=20 floor; 3 pnpm 9.1.0",
    ),
    "pyproject.toml": (
        """[project]
        requires-python = ">=3.10"
        dependencies = [  # "gone"
          "click[x]>=8.2,<9 ; os_name == 'nt'",
          "lib @ git+https://example.com/lib",
        ]
        [dependency-groups]
        dev = [{include-group = "a"},
          "pytest"]
        [tool.uv]
        override-dependencies = ["tar"]
        [tool.poetry.group."docs".dependencies]
        mkdocs = {version = "^1.5", extras = ["a"]}
        black.version = "24.1"
        """,
        "4 click >=8.2,<9; 5 lib; 9 pytest; 13 mkdocs ^1.5; 14 black 24.1; 2 python >=3.10 floor",
    ),
    "requirements-dev.txt": (
        "# old\n-c pins.txt\nDjango==4.2 \\\n  --hash=sha256:ab\n  # via -r base.in\n"
        "sqlparse==0.5\n  # via django\n-e .\n-e git+https://example.com/x#egg=x\nruff  # lint\n",
        "3 Django ==4.2; 9 x; 10 ruff",
    ),
    "setup.cfg": (
        "[options]\npython_requires = >=3.9\ninstall_requires =\n  cfgv>=2\n  # old\n"
        "[options.extras_require]\ndev = tox\n[flake8]\nselect = E\n",
        "4 cfgv >=2; 7 tox; 2 python >=3.9 floor",
    ),
    "setup.py": (
        "import setuptools\nBASE = ['a>=1']\n"
        "setuptools.setup(install_requires=BASE, extras_require={'x': BASE + ['b']})",
        "2 a >=1; 2 a >=1; 3 b",
    ),
    "Pipfile": (
        '[[source]]\nname = "pypi"\n[packages]\nflask = "*"\n[requires]\npython_version = "3.11"',
        "4 flask *; 6 python 3.11",
    ),
    "environment.yml": (
        "dependencies:\n- python=3.10\n- conda-forge::numpy=1.26=py310\n- pip:\n  - rich>=13",
        "3 numpy =1.26; 5 rich >=13; 2 python =3.10",
    ),
    "go.mod": (
        "module m\ngo 1.24.7\nrequire (\n a.io/a v1.2.0\n a.io/b v2.0.0 // indirect\n"
        " a.io/c v3.0.0 // indirect\n)\ntool a.io/c/cmd/d\nreplace (\n a.io/e => ../e\n)\n",
        "4 a.io/a v1.2.0; 8 a.io/c/cmd/d v3.0.0; 8 a.io/c v3.0.0; 2 go 1.24.7 floor",
    ),
    "Cargo.toml": (
        '[package]\nrust-version = "1.80"\n[dependencies]\nserde.workspace = true\n'
        "[target.'cfg(unix)'.dev-dependencies.nix]\nversion = \"0.29\"\n"
        '[workspace.dependencies]\nserde = "1"\n[patch.crates-io]\ntar = "1"',
        "4 serde 1; 8 serde 1; 6 nix 0.29; 2 rust 1.80 floor",
    ),
    "Gemfile": (
        'ruby "3.3.0"\n# gem "old"\ngem "rails", "~> 7.1",\n  ">= 7.1.3", require: false\n'
        "group :test do\n  gem 'rspec' if ci\nend\n",
        "3 rails ~> 7.1, >= 7.1.3; 6 rspec; 1 ruby 3.3.0 floor",
    ),
    "shop.gemspec": (
        's.required_ruby_version = ">= 3.1"\ns.add_dependency("rack", [">= 2"])',
        "2 rack >= 2; 1 ruby >= 3.1 floor",
    ),
    "composer.json": (
        '{"require": {"php": "^8.2"}, "require-dev": {"phpunit/phpunit": "^11"}}',
        "1 phpunit/phpunit ^11; 1 php ^8.2 floor",
    ),
    "pom.xml": (
        """<project><properties><v>33.0</v><java.version>1.8</java.version></properties>
        <dependencies><dependency><groupId>g</groupId><artifactId>a</artifactId>
        <version>${v}</version><exclusions><exclusion><artifactId>x</artifactId></exclusion>
        </exclusions></dependency></dependencies><!-- <dependency/> --></project>""",
        "3 g:a 33.0; 1 java 8 floor",
    ),
    "build.gradle": (
        """def v = '5.1' // implementation 'old.g:old:1'
        dependencies {
          implementation("a.b:c:$v") { exclude group: 'x.y', module: 'z' }
          api group: 'a.b', name: 'd', version: '2'
          constraints { api('a.b:forced:1') { because 'x' } }
          testImplementation 'junit:junit:4.13'; implementation project(':core')
        }
        sourceCompatibility = JavaVersion.VERSION_1_8""",
        "3 a.b:c 5.1; 6 junit:junit 4.13; 4 a.b:d 2; 8 java 8 floor",
    ),
    "build.gradle.kts": (
        'plugins { kotlin("jvm") version "2.0.0" }\ndependsOn("app:test")\n'
        "java { toolchain { languageVersion.set(JavaLanguageVersion.of(21)) } }",
        "1 org.jetbrains.kotlin.jvm 2.0.0; 1 kotlin 2.0.0; 3 java 21 floor",
    ),
    "gradle/libs.versions.toml": (
        '[versions]\nok = "4.12"\n[libraries]\nok = {module = "s.q:ok", version.ref = "ok"}\n'
        'b = "a.b:c:1"\n[plugins]\np = {id = "com.x.p", version = "7"}',
        "2 s.q:ok 4.12; 5 a.b:c 1; 7 com.x.p 7",
    ),
    "Shop.csproj": (
        "<Project><PropertyGroup><TargetFramework>net8.0</TargetFramework><V>3.1</V>"
        '</PropertyGroup>\n<ItemGroup><PackageReference Include="Serilog" Version="$(V)"/>'
        "</ItemGroup></Project>",
        "2 Serilog 3.1; 1 dotnet 8.0 floor",
    ),
    ".nvmrc": ("v20.11.0\n", "1 node v20.11.0"),
    ".tool-versions": ("nodejs 20.1 # lts\njava temurin-21.0.2", "1 node 20.1; 2 java 21.0.2"),
    "mise.toml": (
        '[tools]\n"npm:prettier" = "3"\npython = ["3.11", {version = "3.12"}]',
        "2 prettier 3; 3 python 3.11; 3 python 3.12",
    ),
    "rust-toolchain": ('[toolchain]\nchannel = "1.81"', "2 rust 1.81"),
    "global.json": ('{"sdk": {"version": "8.0.100"}}', "1 dotnet 8.0.100"),
    "gradle-wrapper.properties": ("distributionUrl=a/gradle-8.5-bin.zip", "1 gradle 8.5"),
    ".pre-commit-config.yaml": (
        "repos:\n- repo: x/ruff-pre-commit\n  rev: v0.6.1\n  hooks: [{id: ruff-format}]\n"
        "- repo: x/pre-commit-golang\n  rev: v0.5\n  hooks: [{id: golangci-lint}]",
        "4 ruff-format; 7 golangci-lint; 3 ruff v0.6.1",
    ),
    "Dockerfile": (
        "ARG GO=1.24\nFROM --platform=$P golang:${GO}-alpine AS build\nFROM build\n"
        "FROM mcr.microsoft.com/dotnet/sdk:8.0@sha256:ab",
        "2 go 1.24-alpine; 4 dotnet 8.0",
    ),
    "compose.yaml": (
        "x: &db\n  image: postgres:${PG:-16}\nservices:\n  db:\n    <<: *db",
        "2 postgres 16",
    ),
    ".github/workflows/ci.yml": (
        """jobs:
          test:
            strategy: {matrix: {py: [3.10, "3.12"]}}
            steps:
            - {uses: actions/setup-python@v5, with: {python-version: "${{ matrix.py }}"}}
            - {uses: golangci/golangci-lint-action@v6, with: {version: v2.1}}
            - {uses: pnpm/action-setup@v4, with: {version: 9}}""",
        "3 python 3.10; 3 python 3.12; 6 golangci-lint v2.1; 7 pnpm 9",
    ),
}
ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


def read(path, text):
    found = reader_of(path).parse(path, text)
    return linked(found, found.variables.get)


@pytest.mark.parametrize("path", CASES)
def test_what_a_file_declares(path):
    text, expected = CASES[path]
    found = read(path, text)
    assert (found.problem, found.gaps) == ("", [])
    assert [
        f"{it.line} {it.name} {it.version}{' floor' * it.is_floor}".strip()
        for it in (*found.packages, *found.tools)
    ] == expected.split("; ")


@pytest.mark.parametrize("path", CASES)
def test_a_file_that_is_cut_short_raises_nothing(path):
    text = CASES[path][0]
    for end in range(len(text)):
        read(path, text[:end])
        read(path, text[end:])


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("package.json", "{"),
        ("package.json", "[" * 5000),
        ("pyproject.toml", "[project"),
        ("go.mod", "require (\n"),
        ("requirements.txt", "two words"),
        ("Gemfile", "<<<<<<< HEAD\ngem 'a'\n"),
        ("pom.xml", '<!DOCTYPE p [<!ENTITY a "b">]><p>&a;</p>'),
        ("compose.yml", "a: &a [*a]"),
        pytest.param("compose.yml", ALIASES, id="aliases"),
    ],
    ids=lambda text: text[:16],
)
def test_what_does_not_parse(path, text):
    assert read(path, text).problem.startswith(path)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("setup.py", "from setuptools import setup\nsetup(install_requires=read())"),
        ("setup.py", "from setuptools import setup\nR = []\nR.append(x)\nsetup(tests_require=R)"),
        ("Gemfile", "NAMES.each { |name| gem name }"),
        ("build.gradle.kts", "dependencies { implementation(libs.unknown) }"),
    ],
)
def test_what_is_computed_at_run_time(path, text):
    assert "at run time" in read(path, text).gaps[0]
