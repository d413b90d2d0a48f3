"""What a project depends on, and which versions of its tools it asks for."""

from dimag.manifests.dependencies.declared import Declaration
from dimag.manifests.dependencies.index import DeclarationIndex
from dimag.manifests.dependencies.names import short_names, tool_name
from dimag.manifests.dependencies.ranges import has_version
from dimag.manifests.dependencies.readers import is_manifest
from dimag.manifests.files import ManifestFiles

__all__ = [
    "Declaration",
    "dependencies",
    "has_version",
    "is_manifest",
    "short_names",
    "tool_name",
    "tool_versions",
]


def dependencies(files: ManifestFiles) -> list[Declaration]:
    """What the manifests that parse declare directly, shallowest first."""
    return DeclarationIndex(files).dependencies()


def tool_versions(files: ManifestFiles) -> list[Declaration]:
    """Every witness of a tool's version, the most authoritative and shallowest first."""
    return [witness for _, witness in DeclarationIndex(files).witnesses]
