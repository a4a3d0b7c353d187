"""Link prediction around an embedding: tuning it, weighing it with paths, and asking it for missing edges."""
