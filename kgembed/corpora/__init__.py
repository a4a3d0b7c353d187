"""Running text, and what WordNet says of its English words."""
