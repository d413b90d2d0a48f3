# The rules that scripts/measure_rules.py replays. docs/recipes.md has the method and the figures.
#
# `at` is the rule's place at `start`, and `rule` is our paraphrase. `fit` was set before the replay:
#   whole  the evidence says what the rule says
#   part   it catches only some ways to break the rule
#   proxy  it asks for more than the rule does
#   none   there is no evidence
# A rule that is slow to check has `words`, and is checked only where a changed line matches them
# (`within` one folder, if given).
# `alarms` says of each blamed commit whether it breaks the rule as worded. All of it is model-labelled.

- repo: getsentry/sentry-mcp
  start: cc2fba87d6269ad9554ddcca658d2ffa8500d0d2
  end: 4a109327ef3cc3b20b36ac18edbce68d37010565
  rules:
    - at: AGENTS.md:7
      rule: A value of no known type is `unknown`, not `any`
      fit: whole
      evidence:
        - 'NO_PATTERN:packages/**/*.{ts,tsx} !**/*.d.ts :: $X as any'
        - 'ABSENT:packages/**/*.{ts,tsx} !**/*.d.ts :: (: |<|, |=> )any(\[\])*([,;)>]| [=|{]|$)'
      counter:
        - 'packages/mcp-core/src/x.ts :: const a = b as any;'
        - 'packages/mcp-core/src/x.ts :: let a: Record<string, any>;'
      allow_existing: true
      alarms:
        "6e578191": [true, "a new `any`"]
        "da890079": [true, "a new `any`"]
        "83dc0368": [true, "a new `any`"]
        "d9402aea": [false, "the word is text in a snapshot"]
        "324a7de8": [false, "the word is text in a snapshot"]
        "c655a14a": [true, "a new `any`"]
        "e2da5164": [true, "a new `any`"]
        "601e243e": [true, "a new `any`"]
    - at: AGENTS.md:8
      rule: Secrets stay out of the logs
      fit: part
      why: It sees only a few names, put straight into the message.
      evidence:
        - 'ABSENT:packages/**/*.{ts,tsx} :: \b(console\.\w+|log[A-Z]\w*)\(\s*(`[^`]*\$\{|"[^"]*",\s*)[\w.]*(accessToken|refreshToken|clientSecret|apiKey)\s*[,)}]'
      counter:
        - 'packages/mcp-core/src/x.ts :: logInfo(`Got ${context.accessToken}`);'
    - at: AGENTS.md:8
      rule: Input from outside is validated
      fit: none
      why: It takes judgement, and following the flow of data.
    - at: AGENTS.md:13
      rule: There are at most 25 tools
      fit: whole
      evidence:
        - 'COUNT:<= 25 :: packages/mcp-core/src/toolDefinitions.json :: ^    "name":'
      allow_existing: true
      alarms:
        "c66e4279": [false, "the file now also lists tools that take no slot"]
        "816b8384": [false, "the file now also lists tools that take no slot"]
        "968c428b": [false, "the file now also lists tools that take no slot"]
        "5cc64f13": [false, "the file now also lists tools that take no slot"]
        "48dcd7a7": [false, "the file now also lists tools that take no slot"]
        "7b7e0c5b": [false, "the file now also lists tools that take no slot"]
        "d9402aea": [false, "the file now also lists tools that take no slot"]
        "554d1d59": [false, "the file now also lists tools that take no slot"]
        "6e63abec": [false, "the file now also lists tools that take no slot"]
        "912eaaf9": [false, "the file now also lists tools that take no slot"]
        "e0071ff9": [false, "the file now also lists tools that take no slot"]
        "e2da5164": [false, "the file now also lists tools that take no slot"]
        "110b504f": [false, "the file now also lists tools that take no slot"]
        "94a5fb80": [false, "the file now also lists tools that take no slot"]
        "533883d5": [false, "the file now also lists tools that take no slot"]
        "415aab6c": [false, "the file now also lists tools that take no slot"]
    - at: AGENTS.md:74
      rule: The generated definitions follow changes to tools and skills
      fit: proxy
      why: A tool's file also holds its handler, which is not in the definitions.
      evidence:
        - 'CHANGES_WITH:packages/mcp-core/src/tools packages/mcp-core/src/skills.ts !**/*.test.ts !**/*.md :: packages/mcp-core/src/{tool,skill}Definitions.json'
      alarms:
        "7f1f31df": [false, "only handlers or helpers change"]
        "4b7146c6": [false, "only handlers or helpers change"]
        "0954bd4f": [false, "only handlers or helpers change"]
        "f7dfaadb": [false, "only handlers or helpers change"]
        "e31c8511": [false, "only handlers or helpers change"]
        "3dc7caee": [false, "the tool is internal and not in the definitions"]
        "df340ad0": [false, "only handlers or helpers change"]
        "8a4ea07d": [false, "only handlers or helpers change"]
        "b9b529d8": [false, "only handlers or helpers change"]
        "7390e1b1": [false, "only handlers or helpers change"]
        "b9f82bd0": [false, "only handlers or helpers change"]
        "86b73143": [false, "only handlers or helpers change"]
        "47760114": [false, "only handlers or helpers change"]
        "6e578191": [false, "only handlers or helpers change"]
        "e0893279": [false, "only handlers or helpers change"]
        "e16047f5": [false, "only handlers or helpers change"]
        "09bb9b25": [false, "only handlers or helpers change"]
        "c6eb92db": [false, "only handlers or helpers change"]
        "83dc0368": [false, "only handlers or helpers change"]
        "fe934e1b": [false, "only handlers or helpers change"]
        "94b59bbb": [false, "only handlers or helpers change"]
        "5038b735": [false, "only handlers or helpers change"]
        "324a7de8": [false, "only handlers or helpers change"]
        "4d4a637d": [false, "only handlers or helpers change"]
        "f4f8f9a7": [false, "only handlers or helpers change"]
        "3bcaf5fd": [false, "only handlers or helpers change"]
        "df680f28": [false, "only handlers or helpers change"]
        "142dd99b": [false, "only handlers or helpers change"]
        "9c88431d": [false, "only handlers or helpers change"]
        "ce099fd2": [false, "only handlers or helpers change"]
        "ef812a7f": [false, "only handlers or helpers change"]
        "c45051e0": [false, "only handlers or helpers change"]
        "f03caac6": [false, "annotations are not in the definitions"]
        "3055a3cf": [false, "annotations are not in the definitions"]
        "e0ddc00e": [false, "the removed tool was not in the definitions"]
        "601e243e": [false, "the new validation does not show in the schema"]
        "4fd6b0f5": [false, "only handlers or helpers change"]
        "7a77cc58": [false, "only handlers or helpers change"]
    - at: AGENTS.md:86
      rule: A change of behaviour updates the documents that it concerns
      fit: none
      why: It takes judgement to say which changes concern a document.
    - at: docs/adding-tools.md:28
      rule: A tool is one file, with its definition and its handler
      fit: part
      why: It leaves out the tools that have a folder.
      evidence:
        - 'EACH:packages/mcp-core/src/tools/*.ts !**/*.test.ts !**/index.ts !**/types.ts :: CONTAINS:{path} :: (?s)defineTool\(.*\bhandler\b'
      counter:
        - 'packages/mcp-core/src/tools/x.ts :: export default defineTool({ name: "x" });'
      alarms:
        "e31c8511": [false, "the new file is a helper and no tool"]
        "8a4ea07d": [false, "the new file is a helper and no tool"]
        "554025b1": [false, "the new file is a helper and no tool"]
        "da890079": [false, "the new file is a helper and no tool"]
    - at: docs/adding-tools.md:29
      rule: Every tool has a test file
      fit: whole
      evidence:
        - 'EACH:packages/mcp-core/src/tools/*.ts !**/*.test.ts !**/index.ts !**/types.ts :: PATH_EXISTS:{dir}/{stem}.test.ts'
        - 'EACH:packages/mcp-core/src/tools/*/index.ts :: PATH_EXISTS:{dir}{.test.ts,/*.test.ts}'
      counter:
        - 'packages/mcp-core/src/tools/x.ts :: export default defineTool({});'
        - 'packages/mcp-core/src/tools/x/index.ts :: export default defineTool({});'
      alarms:
        "e31c8511": [false, "the new file is a helper and no tool"]
        "8a4ea07d": [false, "the new file is a helper and no tool"]
        "554025b1": [false, "the new file is a helper and no tool"]
        "da890079": [false, "a new helper, and tools that moved with their tests"]
    - at: docs/adding-tools.md:30
      rule: Every tool has mocked API responses
      fit: none
      why: It relates names inside one file to those inside another.
    - at: docs/adding-tools.md:77
      rule: Every tool has safety annotations
      fit: whole
      evidence:
        - 'EACH:packages/mcp-core/src/tools/{*,*/handler}.ts !**/*.test.ts !**/index.ts !**/types.ts :: CONTAINS:{path} :: annotations: \{[^}]*Hint:'
        - 'EACH:packages/mcp-core/src/tools/list-*/index.ts :: CONTAINS:{path} :: annotations: \{[^}]*Hint:'
      counter:
        - 'packages/mcp-core/src/tools/x.ts :: export default defineTool({});'
        - 'packages/mcp-core/src/tools/list-x/index.ts :: export default defineTool({});'
      alarms:
        "e31c8511": [false, "the new file is a helper and no tool"]
        "8a4ea07d": [false, "the new file is a helper and no tool"]
        "554025b1": [false, "the new file is a helper and no tool"]
        "da890079": [false, "the new file is a helper and no tool"]

- repo: basicmachines-co/basic-memory
  start: b7142528752f1727056dba924b348abc84b407f9
  end: 4d1dfdb7e2cf9bfaff83c75daa8f02ce45ccc552
  rules:
    - at: AGENTS.md:93
      rule: Integration tests mock nothing
      words: 'import.*[ (]mock|(unittest.|pytest_)mock|monkeypatch.setattr'
      within: test-int
      fit: whole
      evidence:
        - 'NO_IMPORT:test-int :: unittest.mock pytest_mock'
        - 'NO_PATTERN:test-int :: monkeypatch.setattr($$$)'
      counter:
        - 'test-int/test_x.py :: from unittest import mock'
        - 'test-int/test_x.py :: monkeypatch.setattr(a, "b", c)'
      allow_existing: true
      alarms:
        "c25ae596": [true, "it patches a collaborator"]
        "8af4bb87": [true, "it patches a collaborator"]
        "3d4e8e51": [true, "it patches a collaborator"]
        "577b2b38": [true, "it patches a collaborator"]
        "a7a8bfb6": [true, "it patches a collaborator"]
    - at: AGENTS.md:95
      rule: Benchmarks carry the benchmark marker
      fit: part
      why: It knows a benchmark by its file's name, and asks for one marker a file.
      evidence:
        - 'EACH:test-int/**/test_*benchmark*.py :: CONTAINS:{path} :: pytest\.mark\.benchmark'
      counter:
        - 'test-int/test_x_benchmark.py :: def test_x(): pass'
    - at: AGENTS.md:96
      rule: Tests that take long carry the slow marker
      fit: none
      why: It takes running the tests.
    - at: AGENTS.md:97
      rule: Smoke tests carry the smoke marker
      fit: part
      why: It knows a smoke test by its file's name, and asks for one marker a file.
      evidence:
        - 'EACH:{tests,test-int}/**/test_*smoke*.py :: CONTAINS:{path} :: pytest\.mark\.smoke'
      counter:
        - 'test-int/test_x_smoke.py :: def test_x(): pass'
    - at: AGENTS.md:101
      rule: No line is longer than 100 characters
      fit: whole
      evidence:
        - 'ABSENT:{src,tests,test-int}/**/*.py :: ^.{101,}$'
      counter:
        - 'src/x.py :: x = "0123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789"'
      allow_existing: true
      alarms:
        "6cfefc50": [true, "a new long line"]
        "f48ff253": [true, "a new long line"]
        "29ce25e5": [true, "a new long line"]
        "ec05e05a": [true, "a new long line"]
        "25d0cef4": [true, "a new long line"]
        "8af4bb87": [true, "a new long line"]
        "a468f42b": [true, "a new long line"]
        "7b4cbed1": [true, "a new long line"]
        "d1d6f273": [true, "a new long line"]
        "2c62db7d": [true, "a new long line"]
        "b712db8d": [true, "a new long line"]
        "d8d196ab": [true, "a new long line"]
        "a7a8bfb6": [true, "a new long line"]
        "1f56fc76": [true, "a new long line"]
    - at: AGENTS.md:102
      rule: The code is for Python 3.12 and later, and is fully annotated
      fit: part
      why: It sees missing return types in `src`, but not missing types of parameters.
      evidence:
        - 'VERSION:pyproject.toml :: python 3.12'
        - 'ABSENT:src/**/*.py :: ^ *(async )?def _?[a-z]\w*\([^()]*\):'
      counter:
        - 'src/x.py :: def f(a: int): pass'
      allow_existing: true
      alarms:
        "cb95e596": [false, "it only edits a line that was allowed"]
    - at: AGENTS.md:103
      rule: The code is as ruff would format it
      fit: none
      why: It takes running the formatter.
    - at: AGENTS.md:104
      rule: Imports go from the standard library to other packages to the project's own
      fit: part
      why: It sees only a common module that is imported right after one of the project's.
      evidence:
        - 'ABSENT:{src,tests,test-int}/**/*.py :: ^(from|import) basic_memory\b.*\n+(from|import) (asyncio|collections|dataclasses|datetime|json|os|pathlib|re|sys|typing|fastapi|httpx|loguru|pydantic|pytest|sqlalchemy|typer)\b'
      counter:
        - "src/x.py :: import basic_memory\nimport os"
      allow_existing: true
      alarms:
        "d380b5e4": [true, "a new import out of order"]
        "cb95e596": [true, "a new import out of order"]
    - at: AGENTS.md:105
      rule: Functions and variables are in snake case, and classes in Pascal case
      fit: part
      why: It does not see variables.
      evidence:
        - 'ABSENT:{src,tests,test-int}/**/*.py :: ^ *((async )?def \w*[A-Z]\w*\(|class _*[a-z]\w*[(:])'
      counter:
        - 'src/x.py :: def getName(): pass'
        - 'src/x.py :: class note: pass'
      allow_existing: true
    - at: AGENTS.md:107
      rule: Validation and schemas are built on Pydantic 2
      words: 'pydantic.*v1|"pydantic|marshmallow|cerberus|voluptuous'
      fit: part
      why: It sees Pydantic 1 and a few rivals, but not validation that is written out.
      evidence:
        - 'DEPENDS:pyproject.toml :: pydantic 2'
        - 'NO_IMPORT:src :: pydantic.v1 marshmallow cerberus voluptuous'
      counter:
        - 'src/x.py :: from pydantic.v1 import BaseModel'

# Not replayed yet, so its alarms have no labels.
- repo: github/github-mcp-server
  start: 6e0af328bca995d5c1d1e1386e0e5a6d671ebe39
  end: 64a49f34d076b6f5917dae1424521d43c7bcae84
  rules:
    - at: .github/copilot-instructions.md:14
      rule: A function that another repository might call is exported
      fit: none
      why: It takes judgement to say what others might call.
    - at: .github/copilot-instructions.md:31
      rule: The generated documents follow changes to tools
      fit: proxy
      why: A snapshot stands for its tool, but has details that the documents leave out.
      evidence:
        - 'CHANGES_WITH:pkg/github/__toolsnaps__ :: README.md docs/{remote-server,insiders-features,feature-flags,tool-renaming}.md'
      alarms:
        "d42bb3e6": [false, "the documents leave that detail out"]
        "225c47cd": [false, "the documents leave that detail out"]
        "870f3c71": [false, "the documents leave that detail out"]
        "cdfa34e0": [false, "the documents leave that detail out"]
        "d8a1627b": [false, "the documents leave that detail out"]
        "95a8e757": [false, "the documents leave that detail out"]
        "9cfe97e2": [false, "the documents leave that detail out"]
        "1e7b3f9b": [false, "the documents leave that detail out"]
        "fcdd6640": [false, "the documents leave that detail out"]
    - at: .github/copilot-instructions.md:39
      rule: A change to a tool's definition comes with its snapshot
      fit: proxy
      why: A tool's file also holds its handler, which is not in the snapshot.
      evidence:
        - 'CHANGES_WITH:pkg/github/{actions,code_scanning,context_tools,copilot,dependabot,discussions,gists,git,issue_fields,issues,issues_granular,labels,notifications,projects,pullrequests,pullrequests_granular,repositories,search,secret_scanning,security_advisories}.go :: pkg/github/__toolsnaps__'
      alarms:
        "92667523": [false, "the definitions stay as they are"]
        "04c8dcbc": [false, "the definitions stay as they are"]
        "33849e98": [false, "the definitions stay as they are"]
        "b2db21cb": [false, "the definitions stay as they are"]
        "fb7cbc8b": [false, "the definitions stay as they are"]
        "667bd3e8": [false, "the definitions stay as they are"]
        "5aa8ed36": [false, "the definitions stay as they are"]
        "29634dad": [false, "the definitions stay as they are"]
        "65928473": [false, "the definitions stay as they are"]
        "778f5bb6": [false, "the definitions stay as they are"]
        "b463b647": [false, "the definitions stay as they are"]
        "0ad8cc67": [false, "the definitions stay as they are"]
        "334aac0d": [false, "the definitions stay as they are"]
        "1348c479": [false, "the definitions stay as they are"]
        "eb4c099e": [false, "the definitions stay as they are"]
        "eff4c3c0": [false, "the definitions stay as they are"]
        "ff15f682": [false, "the definitions stay as they are"]
        "accc2e09": [false, "the definitions stay as they are"]
        "30000614": [false, "the definitions stay as they are"]
        "b036edca": [false, "the definitions stay as they are"]
        "91de9a0b": [false, "the definitions stay as they are"]
        "8aeb670b": [false, "the definitions stay as they are"]
        "f8d38356": [false, "the definitions stay as they are"]
        "a6b82074": [false, "the definitions stay as they are"]
        "ee37dd8b": [false, "the definitions stay as they are"]
        "c64b6fed": [false, "the definitions stay as they are"]
        "769340d6": [false, "the definitions stay as they are"]
        "56bfeec0": [false, "the definitions stay as they are"]
        "912cce68": [false, "the definitions stay as they are"]
        "08edfa86": [false, "the definitions stay as they are"]
        "e95b7fda": [false, "the definitions stay as they are"]
        "24dc8b08": [false, "the definitions stay as they are"]
    - at: .github/copilot-instructions.md:132
      rule: Tests assert through testify
      fit: whole
      evidence:
        - 'NO_PATTERN:**/*_test.go :: t.Error($$$)'
        - 'NO_PATTERN:**/*_test.go :: t.Errorf($$$)'
        - 'NO_PATTERN:**/*_test.go :: t.Fatal($$$)'
        - 'NO_PATTERN:**/*_test.go :: t.Fatalf($$$)'
      counter:
        - 'pkg/raw/raw_test.go :: func TestX(t *testing.T) { t.Error("x") }'
        - 'pkg/raw/raw_test.go :: func TestX(t *testing.T) { t.Errorf("x") }'
        - 'pkg/raw/raw_test.go :: func TestX(t *testing.T) { t.Fatal("x") }'
        - 'pkg/raw/raw_test.go :: func TestX(t *testing.T) { t.Fatalf("x") }'
      allow_existing: true
      alarms:
        "5c638704": [true, "a new assertion without testify"]
        "f5f9c724": [true, "a new assertion without testify"]
        "28846988": [true, "a new assertion without testify"]
        "c05e1bb1": [true, "a new assertion without testify"]
        "33849e98": [true, "a new assertion without testify"]
        "8ce77e3c": [true, "a new assertion without testify"]
        "29634dad": [true, "a new assertion without testify"]
        "05dc8a6e": [true, "a new assertion without testify"]
        "225ba207": [true, "a new assertion without testify"]
        "d080b23f": [true, "a new assertion without testify"]
        "02cf0f7d": [true, "a new assertion without testify"]
        "24dc8b08": [true, "a new assertion without testify"]
    - at: .github/copilot-instructions.md:133
      rule: Unit tests lie beside the code, in its own package
      fit: whole
      evidence:
        - 'ABSENT:**/*_test.go !e2e :: ^package \w+_test$'
        - 'EACH:**/*_test.go !e2e :: CONTAINS:{dir}/*.go !**/*_test.go :: ^package\b'
      counter:
        - 'pkg/raw/x_test.go :: package raw_test'
        - 'tests/x_test.go :: package tests'
      allow_existing: true
      alarms:
        "f5f9c724": [true, "a test in a package of its own"]
    - at: .github/copilot-instructions.md:134
      rule: Tests mock GitHub with one of two named libraries
      words: 'httpmock|gock|httptest.NewServer'
      fit: part
      why: It sees only a few rivals. The code had already dropped one of the two libraries.
      evidence:
        - 'NO_IMPORT:**/*_test.go :: github.com/jarcoal/httpmock github.com/h2non/gock'
        - 'NO_PATTERN:pkg/github/*_test.go :: httptest.NewServer($$$)'
      counter:
        - "pkg/github/x_test.go :: package github\nimport \"github.com/h2non/gock\""
        - 'pkg/github/git_test.go :: func TestX(t *testing.T) { httptest.NewServer(nil) }'
      alarms:
        "accc2e09": [false, "the server tests the transport"]
        "21c5a6f1": [false, "the server tests the transport"]
        "a429a875": [true, "GitHub is mocked by hand"]
    - at: .github/copilot-instructions.md:135
      rule: A tool's test checks its snapshot, then its schema, then a table of cases
      words: 'toolsnaps'
      fit: part
      why: It asks only for one check of a snapshot in each of today's test files.
      evidence:
        - 'EACH:pkg/github/{actions,code_scanning,context_tools,copilot,dependabot,discussions,gists,git,granular_tools,issue_fields,issues,labels,notifications,projects,pullrequests,repositories,search,secret_scanning,security_advisories}_test.go :: PATTERN:{path} :: toolsnaps.Test($$$)'
    - at: .github/copilot-instructions.md:142
      rule: Every tool has a snapshot
      fit: none
      why: It relates names inside a file to the names of other files.
    - at: .github/copilot-instructions.md:154
      rule: The end-to-end tests are kept in step with the tools
      fit: none
      why: It takes judgement to say which changes concern those tests.
    - at: .github/copilot-instructions.md:162
      rule: The code is as `gofmt -s` would format it
      fit: none
      why: It takes running the formatter.
