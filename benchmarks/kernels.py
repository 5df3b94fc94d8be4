"""What each compiled kernel and each shortcut saves: ``python -m benchmarks.kernels CORPUS``.

One process for each variant reads the same pages as a crawl's worker would. The processes take turns on each page, so
that a busy machine slows them alike.
"""

from __future__ import annotations

import argparse
import os
import pickle
import random
import subprocess
import sys
from pathlib import Path

from scrapy_autoextract.extraction.page_result import ExtractionRequest, Job, Role
from scrapy_autoextract.options.settings import RunOptions
from training import corpus

_KERNELS = "scrapy_autoextract.extraction.kernels"
_DETAILS = "scrapy_autoextract.extraction.details"
# The package imports its kernels at once, so a plain one is put in the compiled one's place by an import hook.
_PLAIN = f"""
import importlib.util, sys
class Hook:
    def find_spec(self, name, path, target=None):
        if name == "{_KERNELS}.compiled.%s":
            return importlib.util.spec_from_file_location(name, path[0] + "/../plain/%s.py")
sys.meta_path.insert(0, Hook())
"""
_SERVE = """
import pickle, sys, time
while job := pickle.load(sys.stdin.buffer):
    began = time.process_time()
    job.run()
    pickle.dump(time.process_time() - began, sys.stdout.buffer)
    sys.stdout.buffer.flush()
"""
_VARIANTS = {
    "nothing": "",
    "all compiled code": "import os; os.environ['AUTOEXTRACT_COMPILED'] = '0'",
    **{
        f"the kernel `{name}`": _PLAIN % (name, name)
        for name in ("arrays", "elements", "forests", "markup", "strings")
    },
    "the shortcuts for title and authors": (
        f"from {_DETAILS} import finder; finder.undisputed_title = finder.undisputed_authors = lambda *_: None"
    ),
    "the shortcut for posts": f"from {_DETAILS}.posts import choice; choice.may_have_posts = lambda _: True",
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.kernels", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--pages", type=int, default=80)
    options = parser.parse_args()
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ}
    processes = {
        name: subprocess.Popen(
            [sys.executable, "-c", code + _SERVE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
        )
        for name, code in _VARIANTS.items()
    }
    sets: dict[str, Role] = {"news": "detail", "lists": "list"}
    seconds = {(name, variant): 0.0 for name in sets for variant in processes}
    chance = random.Random(0)
    for name, role in sets.items():
        asked = ExtractionRequest(role, RunOptions().wanted)
        for label in corpus.labels(options.corpus, name)[: options.pages]:
            job = Job(
                corpus.page_bytes(options.corpus, name, label), label["url"], label.get("encoding"), asked
            )
            # The first process to read a page takes longer, so the order changes.
            for variant, process in chance.sample(list(processes.items()), len(processes)):
                # The first reading may load a model or a library.
                seconds[name, variant] += min(_timed(process, job) for _ in range(2))
    print("| without | `news` pages | `lists` pages |\n|---|---|---|")
    for variant, process in processes.items():
        process.communicate(pickle.dumps(None))
        print(
            f"| {variant} |", *(f"{seconds[name, variant] / seconds[name, 'nothing']:.2f} |" for name in sets)
        )


def _timed(process: subprocess.Popen[bytes], job: Job) -> float:
    assert process.stdin and process.stdout
    pickle.dump(job, process.stdin)
    process.stdin.flush()
    return float(pickle.load(process.stdout))


if __name__ == "__main__":
    main()
