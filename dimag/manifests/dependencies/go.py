"""go.mod and go.work."""

from dimag.manifests.dependencies.declared import Declared
from dimag.model.errors import FormatError
from dimag.model.paths import is_under

_VERBS = "module go toolchain godebug require tool replace exclude retract ignore use".split()


def read_go_mod(text: str, found: Declared) -> None:
    block, versions, tools = "", {}, []
    for number, line in enumerate(text.split("\n"), 1):
        code, _, comment = line.partition("//")
        words = [word.strip('"`') for word in code.replace("(", " ( ").split()]
        match [block, *words] if block and words else words:
            case []:
                pass
            case [_, ")"] | [_, "(", ")"]:
                block = ""
            case [verb, "("]:
                block = verb
            case ["go", version]:
                found.floor("go", version, number)
            case ["toolchain", version] if version != "default":
                found.pin("go", version.removeprefix("go"), number)
            case ["require", module, version] if version.startswith("v"):
                versions[module] = version
                if comment.partition(";")[0].strip() != "indirect":
                    found.package(module, version, number)
            case ["tool", package]:
                tools.append((package, number))
            case [verb, *_] if verb == "require" or verb not in _VERBS:
                raise FormatError(f"line {number} is not a directive")
    if block:
        raise FormatError(f"the {block} block is not closed")
    for package, number in tools:
        module = max((it for it in versions if is_under(package, it)), key=len, default=package)
        for name in dict.fromkeys([package, module]):
            found.package(name, versions.get(module, ""), number)
