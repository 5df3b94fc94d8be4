"""A changing site, crawled every day through outages, kills and faults of the output."""

import random
import resource
import subprocess

from tests.sites import Reply, frame, news, redirect, wait_until

NOTICE = frame(
    "<h1>Wartung</h1><p>Wir stellen heute Nacht auf ein neues System um. Alle Beiträge sind bald wieder da.</p>"
)
BAD_ANSWERS = [
    Reply(status=500),
    Reply(status=404),
    Reply(" "),
    NOTICE,
    redirect("/notice"),
    redirect("/news/"),
]
FAULTS = ["entries", "list page", "whole site", "kill", "full disk", "limit"]


def test_after_two_clean_days_every_article_is_stored(serve, run, state):
    dice, site, count = random.Random(state[1].partition(":")[0]), serve({}), 8
    run.items.write_text(
        '{"padding": "%s"}\n' % ("x" * 1_000_000)
    )  # so that a size limit hits it and not the state
    for fault in [*dice.sample(FAULTS * 2, 12), None, None]:
        newest, count = count, count + (dice.randint(1, 7) if fault else 0)
        site.pages, flags, options = news(count) | {"/notice": NOTICE}, [], {}
        site.seen.clear()
        if fault == "entries":
            site.pages |= dict.fromkeys(
                (f"/story/{n + 1}.html" for n in range(newest, count)), dice.choice(BAD_ANSWERS)
            )
        elif fault == "list page":
            site.pages["/news/page/2/"] = dice.choice(BAD_ANSWERS[:5])
        elif fault == "whole site":
            site.pages = {"*": dice.choice(BAD_ANSWERS[:4])}
        elif fault == "limit":
            flags = ["--max-items", "2"]
        elif fault == "full disk":
            size = run.items.stat().st_size + dice.randint(0, 2000)
            options["preexec_fn"] = lambda size=size: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
        with run.start_crawl(
            site.url + "/news/", *state, *flags, stderr=subprocess.DEVNULL, **options
        ) as crawl:
            if fault == "kill":
                requests = dice.randint(2, 6)
                wait_until(lambda: len(site.seen) >= requests or crawl.poll() is not None)  # noqa: B023
                crawl.kill()

    assert crawl.returncode == 0
    stored = [
        item for item in run.stored()[1:] if item["status"] == "ok" and "approved plan" in item["content"]
    ]
    assert {int(item["title"].split()[-1]) for item in stored} == set(range(1, count + 1))
