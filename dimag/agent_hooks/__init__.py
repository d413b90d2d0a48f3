"""What a coding agent is told, and when: one core, and a dialect for each client."""
