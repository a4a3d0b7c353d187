"""Spelling, tokens and base forms."""
