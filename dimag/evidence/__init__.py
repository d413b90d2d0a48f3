"""Evidence: preparing it when it is written, and checking it against code."""
