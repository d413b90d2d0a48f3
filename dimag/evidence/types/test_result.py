"""TEST_RESULT: a test command, run with `CI=1` in the deep tier."""

from dimag.evidence.command import Command

TYPE = Command()
