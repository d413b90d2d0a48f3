"""Writing and revising memories."""
