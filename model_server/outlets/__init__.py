"""Ways to reach a listener who has not asked."""
