"""Measures the product. Serving never imports it."""
