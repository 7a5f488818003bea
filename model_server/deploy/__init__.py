"""Helps an owner get from a clone to a speaker."""
