import os
import shutil
import socket
import subprocess

import pytest

from tests.sites import Runner, Site, wait_until


@pytest.fixture
def serve():
    sites = []

    def start(pages):
        sites.append(Site(pages))
        return sites[-1]

    yield start
    for site in sites:
        site.shutdown()
        site.server_close()


@pytest.fixture
def run(tmp_path):
    return Runner(tmp_path)


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return found


@pytest.fixture
def chromium():
    return program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture
def npm():
    return program("npm")


@pytest.fixture
def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture
def redis_url(tmp_path, free_port):
    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", free_port)) == 0

    command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(free_port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.DEVNULL) as server:
        wait_until(listening)
        yield f"redis://127.0.0.1:{free_port}/0"
        server.terminate()
