"""Bringing memories in from records, Markdown and reverts."""
