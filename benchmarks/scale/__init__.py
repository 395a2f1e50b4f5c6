"""Times a large shop through its real interfaces. See docs/benchmarks.md."""
