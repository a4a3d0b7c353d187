"""GLUE's sentence tasks over frozen vectors."""
