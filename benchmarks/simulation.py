"""Crawls simulated sites for weeks, and prints what was reported wrongly: ``python -m benchmarks.simulation``."""

from __future__ import annotations

import argparse
import sys
import time

from tests.simulation.cases import CASES
from tests.simulation.drawing import scenario_of, shrink
from tests.simulation.plans import Scenario
from tests.simulation.playing import Playback, play

DAYS_IN_MONTH = 30
FAULTS_SHOWN = 3


def _describe(name: str, scenario: Scenario, playback: Playback, options: argparse.Namespace) -> None:
    if not options.no_shrink:
        kind = playback.faults[0].kind
        scenario = shrink(scenario, lambda simpler: any(fault.kind == kind for fault in play(simpler).faults))
        playback = play(scenario)
    print(f"{name}: {scenario}")
    for fault in playback.faults[:FAULTS_SHOWN]:
        print(f"  {fault}")
    for url, status in playback.log if options.requests else []:
        print(f"    {status or 'dropped'} {url}")
    sys.stdout.flush()


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.simulation", description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--seeds", type=int, metavar="N", help="play this many drawn scenarios")
    what.add_argument("--cases", nargs="*", metavar="NAME", help="play these named scenarios, or all of them")
    parser.add_argument("--first-seed", type=int, default=0, metavar="K")
    parser.add_argument(
        "--no-shrink", action="store_true", help="print each failing scenario as it was drawn"
    )
    parser.add_argument("--requests", action="store_true", help="also print the requests of the failing run")
    options = parser.parse_args()
    if options.seeds is not None:
        if options.seeds < 1:
            parser.error("--seeds must be at least 1")
        seeds = range(options.first_seed, options.first_seed + options.seeds)
        scenarios = {f"seed {seed}": scenario_of(seed) for seed in seeds}
    elif unknown := set(options.cases) - CASES.keys():
        parser.error(f"tests/simulation/cases.py has no {', '.join(sorted(unknown))}")
    else:
        scenarios, options.no_shrink = {name: CASES[name] for name in options.cases or CASES}, True
    failed = site_days = requests = seconds = 0
    for name, scenario in scenarios.items():
        start = time.perf_counter()
        playback = play(scenario)
        seconds += time.perf_counter() - start
        site_days, requests = site_days + playback.site_days, requests + playback.requests
        if playback.faults:
            failed += 1
            _describe(name, scenario, playback, options)
    months = site_days / DAYS_IN_MONTH
    print(f"{failed} of {len(scenarios)} scenarios failed. A site-month is {DAYS_IN_MONTH} runs on one site.")
    print(f"{months:.1f} site-months, {months / seconds * 60:.1f} a minute, not counting the shrinking.")
    print(f"{requests / site_days:.1f} requests to a site in a run.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
