"""Link prediction: how highly a model ranks held-out edges."""
