"""Decides what to say: tone, guard, ranking and the choice of story."""
