"""Questions about a story, and the parts of the story that answer them."""
