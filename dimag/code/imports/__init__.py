"""What a source file imports, and which files or packages that leads to."""
