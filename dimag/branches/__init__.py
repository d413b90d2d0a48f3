"""Telling which memories, and which revisions of them, are about which line of history."""
