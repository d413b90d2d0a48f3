"""The project as it ships."""

import subprocess
import sys
import zipfile

from support.world import ROOT, Repo


def test_the_demo_verifies_breaks_and_recovers(home):
    shown = Repo(home).sh(str(ROOT / "scripts/demo.sh"))
    changes = [line[2:25].strip() for line in shown.splitlines() if " conf " in line]
    assert changes[:2] == ["[UNVERIFIED → VERIFIED]", "[VERIFIED → STALE]"]
    assert changes[-1] == "[STALE → VERIFIED]"


def test_the_wheel_carries_the_shims(tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    names = zipfile.ZipFile(next(tmp_path.glob("*.whl"))).namelist()
    shims = {f"dimag/install/shims/{path.name}" for path in (ROOT / "hooks").iterdir()}
    assert shims | {"dimag/py.typed"} <= set(names)
