"""Retells a bare headline. Parsers misread headlines, so their grammar is handled here."""
