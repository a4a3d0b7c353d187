"""Word similarity: cosines against people's ratings."""
