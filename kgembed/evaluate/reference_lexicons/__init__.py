"""Neighbours against a reference thesaurus."""
