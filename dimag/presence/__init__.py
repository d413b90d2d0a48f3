"""Whether an imported rule still stands in its file, as the work tree has it."""
