"""From the rules of instruction files to details, and on to evidence. Lint and import share it."""
