"""A user's corrections for one site or URL pattern. All that they do not name stays automatic."""

from .model import Hint, HintError, Hints, Rule, Scoped

__all__ = ["Hint", "HintError", "Hints", "Rule", "Scoped"]
