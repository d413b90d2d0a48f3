"""Verified memory for a codebase. docs/api.md describes the names exported here."""

__version__ = "0.2.0"

TYPE_CHECKING = False
if TYPE_CHECKING:
    from dimag.api import *  # noqa: F403


def __getattr__(name: str) -> object:
    # Every hook imports this package, and most need little of it.
    if not name.startswith("_") or name == "__all__":
        from importlib import import_module
        from importlib.util import find_spec

        if not find_spec(f"dimag.{name}"):
            api = import_module("dimag.api")
            if name in ("__all__", *api.__all__):
                return getattr(api, name)
    raise AttributeError(f"module 'dimag' has no attribute '{name}'")
