"""Month names of the common languages. Babel and dateparser know the rest."""

from __future__ import annotations

from ...models import vocabulary

MONTHS = {
    name: number
    for number, month in enumerate(vocabulary.concepts("months"), 1)
    for name in vocabulary.listed(f"months.{month}")
}
COVERED_LANGUAGES = frozenset({"en", "zh", "ja", "ko", "de", "fr", "es", "pt", "it", "nl", "ru"})
"""Our own patterns cover these, so a miss means that there is no date."""
