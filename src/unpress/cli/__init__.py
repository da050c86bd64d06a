"""The `unpress` command."""
