"""Respells text so that the voice reads it as a person would."""
