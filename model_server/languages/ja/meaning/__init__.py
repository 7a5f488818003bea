"""Checks that a summary means what its story means. Each check returns a fault, or None."""
