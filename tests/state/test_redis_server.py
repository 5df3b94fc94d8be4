"""A Redis server that is busy, frozen or evicts keys."""

import signal

import pytest
import redis

from tests.sites import article, news

LONG_SCRIPT = "local began = redis.call('TIME')[1] while redis.call('TIME')[1] - began < 3 do end"


def test_crawl_waits_for_a_long_script(serve, run, redis_url):
    site = serve(news(4))
    with redis.from_url(redis_url) as client:
        client.config_set("lua-time-limit", 100)
        site.pages["/story/2.html"] = lambda _: client.eval(LONG_SCRIPT, 0) or article(2)

        result = run.crawl(site.url + "/news/", "--state", redis_url)

    assert (result.status, result.numbers) == (0, [1, 2, 3, 4]) and "waiting" in result.log


@pytest.mark.parametrize(("policy", "status"), [("allkeys-lru", 2), ("volatile-lru", 0)])
def test_server_that_may_evict_the_state_is_refused(serve, run, redis_url, policy, status):
    with redis.from_url(redis_url) as client:
        client.config_set("maxmemory", "64mb")
        client.config_set("maxmemory-policy", policy)

    result = run.crawl(serve(news(4)).url + "/news/", "--state", redis_url)

    assert (result.status, "noeviction" in result.log) == (status, bool(status))


def test_frozen_server_is_waited_for_once(serve, run, redis_server):
    site = serve(news(4))
    site.pages["/story/2.html"] = lambda _: redis_server.process.send_signal(signal.SIGSTOP) or article(2)
    crawl = run.start_crawl(site.url + "/news/", "--state", redis_server.url, "--report", "health.html")
    try:
        assert crawl.wait(58) == 1  # two waits would take 60 seconds
    finally:
        crawl.kill()
        redis_server.process.send_signal(signal.SIGCONT)

    assert "has not answered for 30 seconds" in (run.folder / "health.html").read_text(encoding="utf-8")
