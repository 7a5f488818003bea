class KikkakeError(Exception):
    """A fault that the owner can mend. The message is one line and names the cause."""
