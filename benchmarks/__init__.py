"""Speed and quality, each beside its target and its peer. See docs/performance.md."""
