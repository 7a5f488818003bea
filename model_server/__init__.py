"""The model server: turns news into voiced openers and hands them out."""
