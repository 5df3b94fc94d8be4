"""The deployment files are valid, and their commands work. No container is built or started."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import kubernetes_validate
import yaml

from scrapy_autoextract.demo import STATIC_SECTIONS, DemoServer
from tests.conftest import is_listening, program
from tests.crawling.test_database import execute
from tests.sites import ENVIRONMENT, FAST, news, read_items, wait_until

ROOT = Path(__file__).parents[1]


def documents(name):
    return list(yaml.safe_load_all((ROOT / "deploy" / name).read_text()))


def local(arguments, run, site, **addresses):
    """Return a container's arguments, with its paths and servers replaced by ours."""
    (run.folder / "sites.csv").write_text(f"url\n{site.url}/news/\n")
    arguments = [re.sub(r"=/(config|data)/", "=", argument) for argument in arguments]
    for scheme, address in addresses.items():
        arguments = [re.sub(rf"{scheme}://.*", address, argument) for argument in arguments]
    return [*arguments, *FAST]


def test_dockerfile_passes_hadolint_and_copies_what_exists():
    text = (ROOT / "Dockerfile").read_text()
    copied = [name for line in re.findall(r"^COPY (.*) \S+$", text, re.M) for name in line.split()]
    extras = re.search(r"/source\[(.*)\]", text)[1].split(",")

    subprocess.run([program("hadolint"), ROOT / "Dockerfile"], check=True)
    assert all(
        (ROOT / name).exists() and f"!{name}\n" in (ROOT / ".dockerignore").read_text() for name in copied
    )
    assert all(f"\n{extra} =\n" in (ROOT / "setup.cfg").read_text() for extra in extras)


def test_workers_of_the_compose_file_fill_the_database(serve, run, redis_url, postgresql_url):
    worker = documents("compose.yaml")[0]["services"]["worker"]
    arguments = local(worker["command"], run, serve(news(30)), redis=redis_url, postgresql=postgresql_url)
    command = [sys.executable, "-m", "scrapy_autoextract", *arguments]

    workers = [
        subprocess.Popen(command, cwd=run.folder, env=ENVIRONMENT)
        for _ in range(worker["deploy"]["replicas"])
    ]

    assert [worker.wait(180) for worker in workers] == [0, 0, 0]
    assert execute(postgresql_url, "SELECT count(*) FROM items") == [(30,)]


def test_cronjob_is_valid_and_its_command_works(serve, run):
    for document in (resources := documents("cronjob.yaml")):
        kubernetes_validate.validate(document, kubernetes_validate.latest_version(), strict=True)
    (container,) = resources[-1]["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"]

    assert run.command(*local(container["args"], run, serve(news(4)))).status == 0
    assert execute(f"sqlite:///{run.folder}/items.db", "SELECT count(*) FROM items") == [(4,)]
    assert "0 broken" in (run.folder / "health.html").read_text()


def test_example_project_runs_on_scrapyd(run, free_port):
    def ask(endpoint, **form):
        data = urlencode(form).encode() if form else None
        with build_opener(ProxyHandler({})).open(
            f"http://127.0.0.1:{free_port}/{endpoint}", data
        ) as response:
            return json.load(response)

    project = shutil.copytree(ROOT / "example_project", run.folder / "project")
    (project / "scrapy.cfg").write_text((project / "scrapy.cfg").read_text().replace("6800", str(free_port)))
    (run.folder / "scrapyd.conf").write_text(f"[scrapyd]\nhttp_port = {free_port}\npoll_interval = 0.2\n")
    command = [sys.executable, "-m", "scrapyd", "--pidfile="]
    with DemoServer() as demo, subprocess.Popen(command, cwd=run.folder, env=ENVIRONMENT) as scrapyd:
        try:
            wait_until(lambda: is_listening(free_port))
            assert run.run("-m", "scrapyd_client.deploy", cwd=project).status == 0
            feeds = "FEEDS=" + json.dumps({str(run.items): {"format": "jsonl"}})
            ask(
                "schedule.json", project="gazette", spider="news", start_urls=demo.url + "/zh/", setting=feeds
            )
            wait_until(lambda: ask("listjobs.json?project=gazette")["finished"])
        finally:
            scrapyd.terminate()

    assert {item["title"] for item in read_items(run.items)} == {
        story.title for story in STATIC_SECTIONS[1].stories
    }
