"""Retrieval with queries that take in their words' neighbours."""
