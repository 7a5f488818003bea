"""Japanese: grammar, word lists, readings and the corpus."""
