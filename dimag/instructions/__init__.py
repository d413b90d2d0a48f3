"""Instruction files: from Markdown to rules, and from what those mention to evidence."""
