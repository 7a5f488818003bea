"""Tables, migrations and audio files."""
