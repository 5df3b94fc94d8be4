"""Made-up pages, for the layouts and languages that a corpus has few of."""

from .pages import generated_empty_pages, generated_pages, generated_threads

__all__ = ["generated_empty_pages", "generated_pages", "generated_threads"]
