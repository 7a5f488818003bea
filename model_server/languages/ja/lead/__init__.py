"""Shortens the first sentences of a report."""
