"""The benchmark's parts: inputs, ways of running them, cases, and the report."""
