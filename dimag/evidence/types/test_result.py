"""TEST_RESULT: a test command, run with `CI=1` in the deep tier."""

from dimag.evidence.command import Command


class TestResult(Command):
    form = "TEST_RESULT:command"


TYPE = TestResult()
