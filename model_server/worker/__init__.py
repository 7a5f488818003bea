"""The slow work, done ahead of any request."""
