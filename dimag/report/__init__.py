"""`dim report`: one page that shows what the team knows, and how much of it is checked."""
