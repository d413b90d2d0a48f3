import pytest

from dimag.manifests.dependencies import is_manifest, short_names, tool_name


@pytest.mark.parametrize(
    ("name", "short"),
    [
        ("github.com/stretchr/testify", "testify"),
        ("charm.land/bubbletea/v2", "bubbletea"),
        ("github.com/jackc/pgx/v5", "github.com/jackc/pgx"),
        ("gopkg.in/yaml.v3", "yaml"),
        ("com.google.guava:guava", "guava"),
        ("org.junit.jupiter:junit-jupiter", "junit"),
        ("com.diffplug.spotless", "spotless"),
        ("@biomejs/biome", "biome"),
        ("@playwright/test", "playwright"),
        ("laravel/framework", "laravel"),
        ("rspec-rails", "rspec"),
        ("@radix-ui/react-dialog", "radix-ui"),
        ("org.springframework.boot:spring-boot-starter-web", "spring-boot"),
        ("PyYAML", "pyyaml"),
    ],
)
def test_usual_short_names(name, short):
    assert {name.lower(), short} <= short_names(name)


@pytest.mark.parametrize(
    "name", ["@sentry/react", "@types/react", "@types/core", "socket.io", "openapi-core"]
)
def test_names_that_have_no_shorter_one(name):
    assert short_names(name) == {name}


def test_prose_spellings_of_tools():
    words = ["Node.js", "Golang", "JDK", "PostgreSQL", ".NET", "Zig"]
    assert list(map(tool_name, words)) == ["node", "go", "java", "postgres", "dotnet", "zig"]


def test_which_files_are_manifests():
    assert all(map(is_manifest, ["a/go.mod", "requirements/dev.txt", ".github/workflows/ci.yml"]))
    assert not any(map(is_manifest, ["package-lock.json", "uv.lock", "my-package.json", "ci.yml"]))
