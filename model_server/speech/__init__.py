"""Turns text into MP3."""
