"""Writers propose summaries and remarks. None is trusted."""
