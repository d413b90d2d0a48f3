"""Annotations for GitHub Actions."""

from dimag.cli.terminal import say

_IN_MESSAGES = "%\r\n"
_IN_PROPERTIES = _IN_MESSAGES + ":,"


def annotate(level: str, message: str, **properties: str) -> None:
    def escape(text: str, special: str) -> str:
        return "".join(f"%{ord(char):02X}" if char in special else char for char in text)

    listed = ",".join(f"{key}={escape(value, _IN_PROPERTIES)}" for key, value in properties.items())
    say(f"::{level} {listed}::{escape(message, _IN_MESSAGES)}")
