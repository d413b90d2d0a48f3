"""Reading shell commands as text. Nothing here runs one."""
