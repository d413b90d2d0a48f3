"""pom.xml."""

from dimag.manifests.dependencies.declared import Declared
from dimag.manifests.dependencies.documents import ManifestNode, read_xml

_USED = """
    parent dependencies.dependency build.plugins.plugin build.extensions.extension
    reporting.plugins.plugin build.plugins.plugin.dependencies.dependency
    build.plugins.plugin.configuration.annotationProcessorPaths.*
""".split()
_MANAGED = ["dependencyManagement.dependencies.dependency", "build.pluginManagement.plugins.plugin"]
_JAVA = ("maven.compiler.release", "maven.compiler.source", "java.version")


def read_pom(text: str, found: Declared) -> None:
    root = read_xml(text)
    if version := root.at("version") or root.at("parent", "version"):
        found.define("project.version", version.text, version.line)
    if group := root.at("groupId") or root.at("parent", "groupId"):
        found.define("project.groupId", group.text, group.line)
    for part in (root, *root.all("profiles", "profile")):
        for key, value in part.at("properties").items:
            found.define(key, value.text, value.line)
        for path in (*_USED, *_MANAGED):
            for entry in part.all(*path.split(".")):
                _artifact(entry, path in _MANAGED, found)
    for key in _JAVA:
        version = root.at("properties", key)
        found.floor("java", version.text, version.line)


def _artifact(entry: ManifestNode, is_managed: bool, found: Declared) -> None:
    artifact, version = entry.at("artifactId"), entry.at("version")
    if not artifact:
        return
    name = f"{entry.at('groupId').text or 'org.apache.maven.plugins'}:{artifact.text}"
    found.package(name, version.text, version.line or artifact.line)
    if is_managed:
        found.define(f"{name}@", version.text, version.line)
    if artifact.text == "maven-compiler-plugin":
        level = entry.at("configuration", "release") or entry.at("configuration", "source")
        found.floor("java", level.text, level.line)
