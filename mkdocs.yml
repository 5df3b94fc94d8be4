site_name: scrapy-autospider
strict: true
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false
plugins: [search]
validation:
  omitted_files: warn
  anchors: warn
nav:
  - index.md
  - installation.md
  - tutorial.md
  - Guides:
      - guides/news.md
      - guides/notices.md
      - guides/prices.md
      - guides/forum.md
      - guides/markdown.md
      - guides/login.md
      - guides/search.md
      - guides/levels.md
      - guides/scripts.md
      - guides/feeds.md
      - guides/archives.md
  - Running it daily:
      - daily-runs.md
      - watching.md
      - health.md
      - notifications.md
      - database.md
      - large-crawls.md
      - deployment.md
  - Correcting results:
      - troubleshooting.md
      - hints.md
      - adding-fields.md
      - records.md
  - Reference:
      - command-line.md
      - settings.md
      - items.md
      - recipes.md
      - functions.md
      - lists.md
      - details.md
      - files.md
      - rendering.md
      - limits.md
      - accuracy.md
      - migrating.md
      - glossary.md
  - Development:
      - development/architecture.md
      - development/extraction.md
      - development/training.md
      - development/benchmarks.md
