"""The parts of NO_IMPORT: who imports, what is forbidden, and how a user names it."""
