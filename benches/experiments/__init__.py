"""The experiments behind docs/accuracy.md."""
