"""The one exception that users see."""


class WeirError(Exception):
    """A failure whose message says, in a sentence, what is wrong or what to do."""
