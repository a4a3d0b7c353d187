"""Scripts for kgembed's developers. They need Maven."""
