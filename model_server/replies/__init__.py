"""Utterance -> Reply: answers from the story, and the second paper's ensemble."""
