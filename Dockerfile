# This larger image has the C compiler that the faster form of the package needs.
FROM python:3.12-bookworm AS build
COPY LICENSE MANIFEST.in README.md pyproject.toml setup.cfg setup.py /source/
COPY scrapy_autoextract /source/scrapy_autoextract
RUN AUTOEXTRACT_COMPILED=1 pip wheel --no-cache-dir --wheel-dir /wheels "/source[notify,postgresql,redis]"

FROM python:3.12-slim-bookworm

# Debian keeps only its newest Chromium, so a pinned version would soon stop building.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install --yes --no-install-recommends chromium fonts-noto-cjk tesseract-ocr tini \
    && rm -rf /var/lib/apt/lists/*

RUN --mount=from=build,source=/wheels,target=/wheels \
    pip install --no-cache-dir --no-index /wheels/*.whl \
    && useradd --uid 10001 --create-home crawler \
    && install --directory --owner crawler /data

USER 10001
WORKDIR /data
# tini collects the processes that Chromium leaves behind.
ENTRYPOINT ["tini", "--", "autoextract"]
CMD ["--help"]
