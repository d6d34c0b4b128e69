"""The `antagonist` command."""
