"""Which imports break a rule, language by language."""

import pytest

from dimag.evidence import registry
from dimag.evidence.context import CheckContext
from dimag.git.repository import Repository
from dimag.git.snapshot import IndexSnapshot
from dimag.model.evidence import Evidence

PYTHON = {
    "src/shop/__init__.py": "from .db import connect\nfrom .money import *\n",
    "src/shop/db.py": "def connect(): ...\n",
    "src/shop/money.py": "def total(): ...\n",
    "src/ns/deep/x.py": "",
}
WEB = {
    "package.json": '{"workspaces": ["packages/*"], "imports": {"#db": "./web/db/index.js"}}',
    "tsconfig.json": '{"extends": "./base", // why\n "compilerOptions": {},}',
    "base.json": '{"compilerOptions": {"baseUrl": "web", "paths": {"@/*": ["./*"]}}}',
    "web/db/index.ts": "export function open() {}\nexport type Row = {};\n",
    "web/util.ts": "export const pad = 1;\n",
    "web/index.ts": "export * from './db';\nexport * from './util';\nexport * from '.';\n",
    "web/cjs.js": "const {open} = require('./db');\nmodule.exports = {start: open, pad: 1};\n",
    "packages/orm/package.json": '{"name": "@shop/orm", "exports": {".": "./dist/main.js"}}',
    "packages/orm/src/main.ts": "",
}
GO = {
    "go.mod": "module example.com/shop\nreplace old.io/lib v1.0.0 => ./lib\n",
    "db/db.go": "package db\n",
    "lib/go.mod": "module example.com/lib\n",
    "lib/x/x.go": "package x\n",
}
RUST = {
    "Cargo.toml": '[package]\nname = "shop"\n[dependencies]\nstore = {path = "orm", package = '
    '"shop-orm"}\njson = {version = "1", package = "serde_json"}\n',
    "src/lib.rs": "mod api; mod db; mod util; pub use db::Pool; pub use util::*;\n"
    '#[path = "other.rs"] mod moved;\n',
    "src/db.rs": "pub struct Pool;\n",
    "src/other.rs": "",
    "src/util.rs": "pub fn pad() {}\n",
    "orm/Cargo.toml": '[package]\nname = "shop-orm"\n',
    "orm/src/lib.rs": "",
}
JAVA = {
    "java/com/shop/db/Pool.java": "package com.shop.db;\nclass Pool {}\n",
    "java/com/shop/db/Row.java": "package com.shop.db;\nclass Row {}\n",
}
FAIL, PASS, UNKNOWN = "FAIL", "PASS", "UNKNOWN"
CASES = {
    ("src/shop/api/v.py", "src/shop/db.py src/ns/deep requests os.path"): {
        FAIL: [
            "import shop.db as d",
            "from .. import (money,\n  db)",
            "from..db import*",
            "if x: import src.shop.db",
            "from shop import connect",
            "import shop\nshop.connect()",
            "from shop import *\nconnect()",
            "importlib.import_module('.db', package='shop')",
            "importlib.import_module('..db', __package__)",
            "__import__('shop', fromlist=['db'])",
            "from ns.deep import x",
            "from requests.adapters import X",
            "from os import path",
            "import os\nos.path.join()",
        ],
        PASS: [
            "# import shop.db\n'''\nimport shop.db\n'''",
            "from shop import total",
            "from shop import *\ntotal()",
            "import shop, os, requests_mock, db\nshop.total()",
            "from . import requests",
            "import_module('shop.' + name)",
            "class Box[T = int]: ...",
        ],
        UNKNOWN: ["x = '''\nimport shop.db", "no Python at all"],
    },
    ("web/ui/a.tsx", "web/db packages/orm lodash fs"): {
        FAIL: [
            "import '../db'",
            "import type {Row} from '../db/index.js'",
            "import x, * as y from '@/db'",
            "import x = require('db')",
            "export type * from '#db'",
            "export * as db from '../db'",
            "export * from '..'",
            "const f = () => import(/* lazy */ `../db`)",
            "let x: import('../db').Row[] = f<typeof import('x')>()",
            "import {pad, open as o} from '..'",
            "import * as all from '..'; all.open()",
            "const {start} = require('../cjs')",
            "import('..').then(({open}) => 1)",
            "import x from '@shop/orm'",
            "import fp from 'lodash/fp'",
            "import{readFile}from'node:fs/promises'",
        ],
        PASS: [
            "// import '../db'\nconst s = `import '../db'`, r = /import 'fs'/",
            "const p = <p>import x from 'lodash'</p>",
            "import {pad} from '..'; import * as all from '..'; all.pad",
            "const {pad} = require('../cjs')",
            "import x from 'lodash-es'; import './lodash'; a.require('fs')",
            "export type * from '../util'; f<typeof import('x')>()",
            "import defer * as x from '../util'",
        ],
        UNKNOWN: [
            "import x from '~/db'",
            "function f( {",
            "/* import '../db'",
            "import x frm '../db'",
            "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs",
        ],
    },
    ("api/a.go", "./db ./lib github.com/pkg/errors"): {
        FAIL: [
            'package a\nimport (\n"fmt" // x\n_ `example.com/shop/db`\n)',
            'package a\nimport x "old.io/lib/x"',
            'package a\nimport . "example.com/lib/x"',
            'package a\nimport "github.com/pkg/errors/sub"',
        ],
        PASS: ['package a\nimport "other.io/shop/db"\n// import "example.com/shop/db"'],
        UNKNOWN: ["package a\nfunc f() {"],
    },
    ("src/api.rs", "src/db.rs src/other.rs ./orm serde-json std::process::exit"): {
        FAIL: [
            "pub use crate::{util::pad, db::{self as d}};",
            "mod t { use super::super::db::*; }",
            "use crate::Pool;",
            "use super::*; fn f(p: Pool) {}",
            'fn f() { println!("{}", crate::db::Pool); }',
            "fn f() -> crate::db::Pool {}",
            "fn f(p:crate::db::Pool) {}",
            "use crate::moved::X;",
            "extern crate store;",
            "#[derive(json::X)] struct S;",
            "use std::process; fn f() { process::exit(1) }",
        ],
        PASS: [
            'use crate::pad; // use crate::db;\nconst S: &str = r#"crate::db::X"#;',
            "use super::*; fn f() { pad() }",
            "mod db { pub fn f() {} } fn g() { db::f(); self::db::f() }",
            "use std::process; use other::db;",
        ],
        UNKNOWN: ["fn f( {"],
    },
    ("java/com/shop/api/A.java", "java/com/shop/db/Pool.java java.sql java.util.Date"): {
        FAIL: [
            "import com.shop.db.Pool;",
            "import static com.shop.db.Pool.*;",
            "import com.shop.db.*; class A { Pool p; }",
            "class A { Object p = com.shop.db.Pool.open(); }",
            "import java.sql.*;",
            "import java.util.*; class A { Date d; }",
        ],
        PASS: [
            "import com.shop.db.*; import java.util.*; class A { Row r; /* Pool */ }",
            'import module java.base; class A { String s = "java.sql.Date"; }',
            "import java.util.*; import my.Date; class A { Date d; }",
        ],
        UNKNOWN: ["class A {"],
    },
}


def survey(repo, files, payload):
    repo.write(files)
    repo.sh("git add -A")
    context = CheckContext(IndexSnapshot(Repository(repo.path)), None)
    return registry.type_named("NO_IMPORT").survey(Evidence("NO_IMPORT", payload), context)


@pytest.mark.parametrize(("path", "targets"), CASES)
def test_each_way_to_import(repo, path, targets):
    repo.write(PYTHON | WEB | GO | RUST | JAVA)
    expected = {code: result for result, codes in CASES[path, targets].items() for code in codes}
    found = {
        code: survey(repo, {path: code + "\n"}, f"{path} :: {targets}").outcome().result
        for code in expected
    }
    assert {code: it for code, it in found.items() if it != expected[code]} == {}


ALIASED = '{"include": ["src"], "compilerOptions": {"paths": {"@/*": ["%s/*"]}}}'
LAYOUTS = {
    "a tsconfig that only lists others": (
        {
            "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.app.json"}]}',
            "tsconfig.app.json": ALIASED % "./src",
            "src/a.ts": "import '@/db'",
            "src/db.ts": "",
        },
        "src/a.ts :: src/db.ts",
        FAIL,
    ),
    "a tsconfig that extends one from the workspace": (
        {
            "pnpm-workspace.yaml": "packages: ['libs/*']",
            "libs/config/package.json": '{"name": "@x/config"}',
            "libs/config/base.json": ALIASED % "${configDir}/src",
            "app/tsconfig.json": '{"extends": ["@tsconfig/node20", "@x/config/base"]}',
            "app/src/a.ts": "import '@/db'",
            "app/src/db.ts": "",
        },
        "app/src/a.ts :: app/src/db.ts",
        FAIL,
    ),
    "a broken tsconfig that is not needed": (
        {"tsconfig.json": "{", "a.ts": "import './b'", "b.ts": "", "db.ts": ""},
        "a.ts :: db.ts",
        PASS,
    ),
    "an example that is named after a library": (
        {
            "package.json": '{"workspaces": ["libs/*"]}',
            "demo/package.json": '{"name": "react"}',
            "demo/index.js": "",
            "a.js": "import 'react'",
        },
        "a.js :: ./demo",
        PASS,
    ),
    "a stylesheet": ({"a.js": "import './a.css?inline'", "a.css": ""}, "a.js :: a.css", FAIL),
    "two Python projects with one package name": (
        {"x/core/__init__.py": "", "y/core/__init__.py": "", "app/a.py": "import core"},
        "./app :: x/core",
        UNKNOWN,
    ),
    "a Rust test that is named after a crate": (
        {"Cargo.toml": "", "tests/tokio.rs": "", "tests/a.rs": "use tokio::fs;"},
        "tests/a.rs :: tokio::fs",
        FAIL,
    ),
    "a crate that a prelude passes on": (
        {"src/lib.rs": "mod a; pub use anyhow::anyhow;", "src/a.rs": "use crate::anyhow;"},
        "src/a.rs :: anyhow",
        FAIL,
    ),
    "a Rust binary that uses its library": (
        RUST | {"src/bin/x.rs": "fn main() { shop::db::open() }"},
        "src/bin :: src/db.rs",
        FAIL,
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts(repo, name):
    files, payload, result = LAYOUTS[name]
    assert survey(repo, files, payload).outcome().result == result


def test_targets_may_import_each_other(repo):
    files = WEB | {"web/db/a.ts": "import './index'", "web/index.ts": "", "web/cjs.js": ""}
    assert survey(repo, files, "web :: web/db").outcome().result == PASS


def test_an_excluded_barrel_is_the_way_in(repo):
    files = WEB | {"app/a.ts": "import {open} from '../web'"}
    assert survey(repo, files, "app :: web/db").violations
    assert survey(repo, files, "app :: ./web !web/index.ts").outcome().result == PASS


def test_content_outlasts_moves_and_layout_but_tells_modules_apart(repo):
    def contents(files):
        return [it.content for it in survey(repo, files, "app :: ./web").violations]

    before = contents(WEB | {"app/a.ts": "import {open, Row} from '../web/db'"})
    moved = {"app/a.ts": None, "app/x/b.ts": '\nimport {\n  open,\n} from "../../web/db/index.js";'}
    assert len(before) == 1
    assert contents(moved) == before
    assert contents({"app/x/b.ts": "import '../../web/util'"}) != before


def test_the_uses_of_a_rust_import_are_not_counted_again(repo):
    files = RUST | {"src/api.rs": "use crate::db;\nfn f() { db::a(); db::b() }\n"}
    assert len(survey(repo, files, "src/api.rs :: src/db.rs").violations) == 1


@pytest.mark.parametrize(
    "payload", ["src", "src :: a(b", "src :: !x", "src :: ../x", "src :: pkg:"]
)
def test_a_bad_payload_that_was_synced_is_unknown(repo, payload):
    context = CheckContext(IndexSnapshot(Repository(repo.path)), None)
    assert registry.check(Evidence("NO_IMPORT", payload), context).result == UNKNOWN
