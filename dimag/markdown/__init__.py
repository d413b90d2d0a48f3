"""Reading instruction files as text: finding them, and cutting them into rules."""
