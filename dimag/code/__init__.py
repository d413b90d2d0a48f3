"""Reading source code: what it defines, whether it changed, and where it moved."""
