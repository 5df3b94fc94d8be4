FROM python:3.12-slim-bookworm

# Debian keeps only its newest Chromium, so a pinned version would soon stop building.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-noto-cjk tini \
    && rm -rf /var/lib/apt/lists/*

COPY LICENSE README.md pyproject.toml setup.cfg /source/
COPY scrapy_autoextract /source/scrapy_autoextract
RUN pip install --no-cache-dir "/source[notify,postgresql,redis]" \
    && useradd --uid 10001 --create-home crawler \
    && install --directory --owner crawler /data

USER 10001
WORKDIR /data
# tini collects the processes that Chromium leaves behind.
ENTRYPOINT ["tini", "--", "autoextract"]
CMD ["--help"]
