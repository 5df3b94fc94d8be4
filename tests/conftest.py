import glob
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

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


@pytest.fixture
def quick(tmp_path):
    from tests.in_process import QuickRunner

    return QuickRunner(tmp_path)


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


class RedisServer:
    """It saves its data when it stops, and loads the folder's dump.rdb when it starts."""

    def __init__(self, folder, port):
        self.folder, self.port, self.url = folder, port, f"redis://127.0.0.1:{port}/0"

    def start(self):
        command = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port)]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.DEVNULL)
        wait_until(lambda: is_listening(self.port))

    def stop(self):
        self.process.terminate()
        self.process.wait()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def redis_server(tmp_path, free_port):
    server = RedisServer(tmp_path, free_port)
    server.start()
    yield server
    server.stop()


@pytest.fixture
def redis_url(redis_server):
    return redis_server.url


@pytest.fixture(params=["sqlite", "redis"])
def state(request):
    """The flags for crawl state in each kind of store."""
    address = request.getfixturevalue("redis_url") if request.param == "redis" else "state.db"
    return ["--state", address, "--lease-time", "2"]


@pytest.fixture(scope="session")
def postgresql_server():
    """Return the URL of a server of our own, without a database's name."""
    tools = Path(program(*glob.glob("/usr/lib/postgresql/*/bin/initdb"), "initdb")).parent
    # PostgreSQL refuses to run as root.
    user = {"user": "postgres"} if os.geteuid() == 0 else {}
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        if user:
            shutil.chown(folder, "postgres")
        options = {"cwd": folder, "stdout": subprocess.DEVNULL, "check": True, **user}
        subprocess.run(
            [tools / "initdb", "-A", "trust", "-U", "reader", "-E", "UTF8", "--no-locale", "-N", "data"],
            **options,
        )
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        server = f"-h 127.0.0.1 -p {port} -k {folder} -F"
        subprocess.run([tools / "pg_ctl", "start", "-D", "data", "-l", "log", "-o", server], **options)
        yield f"postgresql://reader:madeup@127.0.0.1:{port}/"
        subprocess.run([tools / "pg_ctl", "stop", "-D", "data", "-m", "immediate"], **options)


@pytest.fixture
def postgresql_url(postgresql_server):
    import psycopg

    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(postgresql_server + "postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return postgresql_server + name
