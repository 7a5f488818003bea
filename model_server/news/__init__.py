"""Fetches, parses and cleans feeds into stories."""
