"""The page on which an owner tries and tends the speaker."""
