"""DEPENDS and VERSION, through the command line."""

import json
import time

import pytest


def package(**tables):
    return json.dumps(tables, indent=2)


def pieces(repo):
    time.sleep(0.06)  # A file that has only just changed is never vouched for.
    return repo.verify()["evidence"]


def assert_results(repo, expected):
    repo.remember("Claim", *expected)
    assert dict(zip(expected, (it["result"] for it in pieces(repo)), strict=True)) == expected


def test_names_places_and_versions(repo):
    repo.commit(
        {
            "web/package.json": package(dependencies={"zod": "catalog:", "@types/react": "18"}),
            "pnpm-workspace.yaml": "catalog:\n  zod: ^3.22.1\n",
            "web/node_modules/x/package.json": package(dependencies={"moment": "2"}),
            "api/requirements.txt": "-r ../pins/base.txt\r\nflask\r\n".encode("utf-16"),
            "pins/base.txt": "-r ../api/requirements.txt\ntyping_extensions>=4\n",
            "go.mod": "module m\ngo 1.24\nrequire github.com/stretchr/testify v1.9.0\n",
            "app/build.gradle.kts": "dependencies { api(libs.bundles.net) }",
            "gradle/libs.versions.toml": '[libraries]\nok-http = "com.sq:okhttp:4.12"\n'
            '[bundles]\nnet = ["ok-http"]',
        }
    )
    assert_results(
        repo,
        {
            "DEPENDS:web :: zod 3": "PASS",
            "DEPENDS:zod 4": "FAIL",
            "DEPENDS:!zod 4": "PASS",
            "DEPENDS:api :: zod": "FAIL",
            "DEPENDS:react": "FAIL",
            "DEPENDS:web :: !moment": "PASS",
            "DEPENDS:api :: Typing-Extensions 4": "PASS",
            "DEPENDS:flask 3": "UNKNOWN",
            "DEPENDS:go.mod :: testify 1.9": "PASS",
            "DEPENDS:!testify": "FAIL",
            "DEPENDS:go 1.24": "PASS",
            "DEPENDS:app :: okhttp 4": "PASS",
        },
    )


@pytest.mark.parametrize(
    "files",
    [
        {"web/package.json": "{"},
        {"requirements.txt": "-r ../outside.txt\n"},
        {"pubspec.yaml": "dependencies:\n  moment: 1\n"},
    ],
)
def test_what_cannot_be_read_proves_no_absence(repo, files):
    repo.commit({"package.json": package(dependencies={"zod": "3"}), **files})
    expected = {"DEPENDS:zod": "PASS", "DEPENDS:!moment": "UNKNOWN", "DEPENDS:moment": "UNKNOWN"}
    assert_results(repo, expected)


def test_a_result_is_reused_until_a_manifest_changes_or_appears(repo):
    repo.commit({"requirements.txt": "-r base.txt\n", "base.txt": "flask\n", ".nvmrc": "20\n"})
    repo.remember("Claim", "DEPENDS:!moment", "VERSION:node 20")
    pieces(repo)
    repo.commit({"README.md": "Edited\n"})
    assert [it["cached"] for it in pieces(repo)] == [True, True]
    repo.commit({"base.txt": "moment\n"})
    assert [it["result"] for it in pieces(repo)] == ["FAIL", "PASS"]
    repo.commit({"base.txt": "", "web/package.json": package(engines={"node": ">=22"})})
    assert [it["result"] for it in pieces(repo)] == ["PASS", "FAIL"]


def test_a_place_that_is_renamed(repo):
    repo.commit({"web/package.json": package(dependencies={"zod": "3"})})
    memory = repo.remember("Claim", "DEPENDS:web :: zod", "DEPENDS:web :: !moment")
    repo.sh("git mv web site; git commit -qm Move")
    assert [(it["result"], it["detail"]) for it in pieces(repo)] == [
        ("FAIL", "web was renamed to site"),
        ("UNKNOWN", "web was renamed to site"),
    ]
    repo.dim("update", memory, "--reanchor")
    assert [it["result"] for it in pieces(repo)] == ["PASS", "PASS"]


@pytest.mark.parametrize(
    ("kind", "detail"),
    [("VERSION", "go.mod says 1.25.0"), ("DEPENDS", "go.mod declares go 1.25.0")],
)
def test_a_changed_version_has_its_replacement(repo, kind, detail):
    repo.commit({"go.mod": "module m\n\ngo 1.25.0\n"})
    repo.remember("Claim", f"{kind}:Golang 1.23")
    (piece,) = pieces(repo)
    assert piece["detail"] == detail
    assert piece["findings"] == [
        {
            "path": "go.mod",
            "line": 3,
            "text": "go 1.25.0",
            "expected": "1.23",
            "found": "1.25.0",
            "replacement": "1.25",
        }
    ]


def test_which_witness_speaks_for_the_project(repo):
    repo.commit(
        {
            "package.json": package(engines={"node": ">=22"}, devDependencies={"@types/bun": "1"}),
            ".nvmrc": "24\n",
            ".python-version": "3.12\n",
            "examples/a/pyproject.toml": '[project]\nrequires-python = ">=3.8"\n',
            "Dockerfile": "FROM postgres:16-alpine\n",
            "rust-toolchain": "stable\n",
            "build.gradle": "sourceCompatibility = 1.8\n",
        }
    )
    assert_results(
        repo,
        {
            "VERSION:Node.js 22": "PASS",
            "VERSION:node 24": "FAIL",
            "VERSION:node 20+": "FAIL",
            "VERSION:node 24+": "PASS",
            "VERSION:.nvmrc :: node 24": "PASS",
            "VERSION:Dockerfile :: node 22": "PASS",
            "VERSION:python 3.12": "PASS",
            "VERSION:python 3.10+": "PASS",
            "VERSION:PostgreSQL 15": "FAIL",
            "VERSION:java 8": "PASS",
            "VERSION:java 1.8": "PASS",
            "VERSION:rust 1.80": "UNKNOWN",
            "VERSION:bun 1": "UNKNOWN",
        },
    )


def test_a_witness_that_is_gone_or_broken(repo):
    repo.commit({".nvmrc": "20\n"})
    repo.remember("Claim", "VERSION:.nvmrc :: node 20")
    repo.commit({".nvmrc": None, "mise.toml": '[tools]\nnode = "22"\n'})
    assert repo.outcome() == ("FAIL", "mise.toml says 22")
    repo.commit({"package.json": "{"})
    assert repo.result() == "UNKNOWN"


@pytest.mark.parametrize(
    ("evidence", "problem"),
    [
        ("DEPENDS:zod@3", "is not the name"),
        ("DEPENDS:zod three", "is not a version"),
        ("DEPENDS:nowhere :: zod", "no tracked file matches"),
        ("DEPENDS:README.md :: zod", "is not a manifest"),
        ("VERSION:go", "no version follows"),
        ("VERSION:!go 1", "cannot be negated"),
    ],
)
def test_mistaken_payloads_are_refused(repo, evidence, problem):
    assert problem in repo.dim("remember", "Claim", "-e", evidence, code=1).err
