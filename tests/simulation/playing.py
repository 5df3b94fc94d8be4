"""Plays a scenario, run by run."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from tests.simulation import driver
from tests.simulation.oracle import Fault, Oracle
from tests.simulation.plans import Killed, Limited, OutputFails
from tests.simulation.world import World


@dataclass
class Playback:
    faults: list = field(default_factory=list)  # of the first run that had any
    site_days: int = 0  # a site's run counts as one day, however far apart the runs are
    requests: int = 0
    log: list = field(default_factory=list)  # the last run's requests


def play(scenario, crawl=driver.run):
    world, playback = World(scenario), Playback()
    oracle = Oracle(world)
    settings = {"each": scenario.each, "mode": scenario.mode} | (
        {"recheck": "all"} if scenario.recheck else {}
    )
    with tempfile.TemporaryDirectory() as folder:
        for run in range(scenario.runs):
            world.begin(run)
            mishaps = {type(mishap): mishap for mishap in scenario.mishaps if mishap.run == run}
            limits = {mishaps[Limited].setting: mishaps[Limited].to} if Limited in mishaps else {}
            try:
                items, report = crawl(
                    world,
                    world.start_urls,
                    settings | limits,
                    Path(folder, "state.db"),
                    world.now,
                    kill_after=mishaps[Killed].after if Killed in mishaps else None,
                    fail_outputs=OutputFails in mishaps,
                )
            except TimeoutError as error:
                playback.faults = [Fault("endless run", run, str(error))]
            else:
                is_cut_short = OutputFails in mishaps or (Killed in mishaps and report is None)
                playback.faults = oracle.judge(
                    run, items, report, is_cut_short=is_cut_short, is_limited=bool(limits)
                )
            playback.site_days += len(world.sites)
            playback.requests += len(world.log)
            playback.log = world.log
            if playback.faults:
                break
    return playback
