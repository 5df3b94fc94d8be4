"""Imported by the process from which the tests' crawls are forked."""

import gc
import pkgutil
from importlib import import_module

import scrapy.cmdline
import scrapy.downloadermiddlewares
import scrapy.spidermiddlewares

from scrapy_autoextract import extract_detail, extract_list, extract_next_page, extract_product, extract_rows
from tests.sites import article, listing

for package in scrapy.downloadermiddlewares, scrapy.spidermiddlewares:
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        import_module(module.name)
for page in article(1), listing([3, 2, 1], "?page=2"):
    for extract in extract_detail, extract_list, extract_next_page, extract_product, extract_rows:
        extract(page, "https://news.example/")
gc.freeze()
