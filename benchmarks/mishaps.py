"""The figures in docs/results.md for an ordinary home."""

from functools import partial
from itertools import pairwise
from statistics import median

from scores import FIRST_SEED, ROBOT, RUNS, head, outcomes, row

import tropism
from tropism_sim import load_world
from tropism_sim.scoring import Outcome, Trial, attempt

CLAIMS = ("arrived", "goal", "outside")
JOBS = {  # a brain, its settings, its world, and how a maze ends
    "`lamp`": ("lamp", {}, "boxes", "none"),
    "`maze`": ("maze", {}, "maze", "lamp"),
    "`maze`, to an exit": ("maze", {"finish": "exit"}, "maze", "exit"),
    "`explore`": ("explore", {"size": 8}, "islands", "none"),
    "`rules`": ("rules", {}, "room", "none"),
}
LIGHTS = [
    *("window", "glass-door", "shadow", "lights-on", "ceiling-light"),
    *("strong-lamp", "weak-lamp", "wrong-resistors"),
]
PARTS = {  # with a word that the message must have
    "clone-sonar": "range_",
    "floor-echo": "range_",
    "sun-on-switch": "near_",
    "flat-battery": "battery",
}
DRIVER_RUNS = 40


def setting(job: str, mishaps, place: str = ""):
    name, settings, usual, ending = JOBS[job]
    world = partial(load_world, place or usual, ending=ending, mishaps=mishaps)
    worlds = [partial(world, FIRST_SEED + i) for i in range(RUNS)]
    return tropism.load_brain(name, ROBOT, **settings), worlds


def runs(job: str, *mishaps: str, place: str = "", count: int = RUNS, **options) -> list[Outcome]:
    brain, worlds = setting(job, mishaps, place)
    return outcomes(brain, worlds[:count], stop_at_goal=False, **options)


def share(tests) -> str:
    tests = list(tests)
    return f"{sum(tests) / len(tests):.1%}"


def right_and_false(ends: list[Outcome]) -> list[str]:
    false = (end.reason in CLAIMS and not end.reached for end in ends)
    return [share(end.reached for end in ends), share(false)]


def given_up_and_false(ends: list[Outcome]) -> str:
    given_up = share(end.reason == "no lamp" for end in ends)
    return f"{given_up}, {share(end.reason in CLAIMS for end in ends)}"


def arrived_or_named(ends: list[Outcome], word: str) -> str:
    either = share(end.reached or word in end.message for end in ends)
    return f"{share(end.reached for end in ends)}, {either}"


def powered_run(trial: Trial) -> tuple[Outcome, float]:
    """Also the seconds for which a motor had power, after the mishap."""
    board, ticks = trial.board(), []
    end = attempt(trial, board, watch=ticks.append)
    since = [tick for tick in ticks if tick.frame.time > board.rig.chassis.held_at]
    steps = pairwise(since)
    return end, sum(b.frame.time - a.frame.time for a, b in steps if a.left or a.right)


def powered(job: str, mishap: str) -> str:
    brain, worlds = setting(job, [mishap])
    trials = (
        Trial(ROBOT, brain, w, s, stop_at_goal=False) for s, w in enumerate(worlds, FIRST_SEED)
    )
    ends, times = zip(*map(powered_run, trials), strict=True)
    soon = share(e.reason == "stuck" and t <= 15 for e, t in zip(ends, times, strict=True))
    return f"{soon}, {median(times):.0f} s, {right_and_false(ends)[1]}"


def main() -> None:
    seekers = "`lamp`", "`maze`"
    columns = [f"{job}: {what}" for job in seekers for what in ("stopped rightly", "false claims")]
    head("Light", "mishap", *columns)
    for mishap in LIGHTS:
        row(mishap, *(cell for job in seekers for cell in right_and_false(runs(job, mishap))))
    row("home", *right_and_false(runs("`lamp`", place="home")), "", "")

    head("With the lamp off: said `no lamp`, and false claims", "other light", *seekers)
    for mishap in ("window", "glass-door", "ceiling-light"):
        tables = (runs(job, mishap, "lamp-off") for job in seekers)
        row(mishap, *map(given_up_and_false, tables))

    head("Twisted by 35° to 180°", "stopped rightly", "false claims")
    row(*right_and_false(runs("`explore`", "twisted")))

    head(
        "Said `stuck` within 15 s of power, the median of that, false claims",
        "brain",
        "held",
        "lifted",
    )
    for job in JOBS:
        row(job, powered(job, "held"), powered(job, "lifted"))
    healthy = [end for job in JOBS for end in runs(job)]
    print(f"\nOf {len(healthy)} healthy runs, {sum(e.reason == 'stuck' for e in healthy)} said so.")

    drivers = *seekers, "`explore`"
    head("Arrived, and arrived or named the part", "mishap", *drivers)
    for mishap, word in PARTS.items():
        tables = (runs(job, mishap) for job in drivers)
        row(mishap, *(arrived_or_named(ends, word) for ends in tables))
    for via in ("gpio", "uno", "pico"):
        tables = (runs(job, "clone-sonar", count=DRIVER_RUNS, via=via) for job in seekers)
        row(f"clone-sonar, via {via}", *(share(e.reached for e in ends) for ends in tables), "")


if __name__ == "__main__":
    main()
