"""The Alexa skill. It runs on Lambda by itself, so it never imports model_server."""
