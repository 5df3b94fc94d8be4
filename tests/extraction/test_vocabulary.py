import re

import pytest

from scrapy_autoextract.extraction.models import vocabulary

TOPICS = sorted(path.stem for path in vocabulary.WORDS.glob("*.toml"))


@pytest.mark.parametrize("topic", TOPICS)
def test_no_concept_is_empty_or_has_an_empty_alternative(topic):
    for concept in vocabulary.concepts(topic):
        pattern = vocabulary.pattern(f"{topic}.{concept}")

        assert re.search(pattern, "⁂") is None or concept == "no_value", concept
