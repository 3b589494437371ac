"""Judging runs against the simulator's truth."""

from __future__ import annotations

import multiprocessing
import os
import signal
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

from tropism.loop import Result, Tick, run
from tropism_sim.boards import board_class
from tropism_sim.boards.direct import AS_BUILT, SimBoard

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from tropism.brains.brain import Brain
    from tropism.robot import Robot
    from tropism_sim.quirks import Wear
    from tropism_sim.worlds.world import World

NO_ROUTE = "no route"


class Trial(NamedTuple):
    """One run, yet to be made. Its world is built only when it is needed."""

    robot: Robot
    brain: Brain
    world: Callable[[], World]
    seed: int
    via: str = "direct"
    seconds: float | None = None  # otherwise the time that the world allows
    stop_at_goal: bool = True
    wear: Wear = AS_BUILT
    miswired: frozenset[str] = frozenset()
    actual: Robot | None = None

    def board(self) -> SimBoard:
        return board_class(self.via)(
            self.robot,
            self.world(),
            self.seed,
            stop_at_goal=self.stop_at_goal,
            wear=self.wear,
            miswired=self.miswired,
            actual=self.actual,
        )


class Outcome(NamedTuple):
    world: str
    seed: int
    reached: bool  # a run that is left to its brain must also stop by itself, in the right place
    seconds: float
    contacts: int
    pace: float | None
    reason: str


class Score(NamedTuple):
    runs: int
    reached: float  # shares of the runs
    untouched: float
    pace: float | None


def attempt(
    trial: Trial, board: SimBoard, watch: Callable[[Tick], object] | None = None
) -> Outcome:
    world = board.world
    if not world.solvable:
        return Outcome(world.name, trial.seed, False, 0.0, 0, None, NO_ROUTE)
    result = run(trial.robot, trial.brain, board, trial.seconds or world.seconds, watch=watch)
    if not trial.stop_at_goal:
        board.coast()
    reached = board.reached if trial.stop_at_goal else _stopped_rightly(board, result)
    ideal = world.ideal_distance
    pace = ideal / board.sim.reached_at if reached and ideal else None
    reason = "reached" if result.reason == "ended" else result.reason
    return Outcome(world.name, trial.seed, reached, result.seconds, board.contacts, pace, reason)


def _stopped_rightly(board: SimBoard, result: Result) -> bool:
    if result.reason == "outside":
        return board.reached and not board.in_maze
    return result.reason in ("arrived", "done") and board.in_goal


def attempt_all(trials: Sequence[Trial]) -> Iterator[Outcome]:
    """The outcomes in order, worked out on every core."""
    workers = min(os.cpu_count() or 1, len(trials) // 4)
    if workers < 2:
        yield from (attempt(trial, trial.board()) for trial in trials)
        return
    with multiprocessing.Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap(_attempt_in_worker, trials)


def _attempt_in_worker(trial: Trial) -> Outcome:
    try:
        return attempt(trial, trial.board())
    except (KeyboardInterrupt, SystemExit):
        os._exit(1)  # the parent says why


def score(outcomes: Sequence[Outcome]) -> Score:
    reached = [outcome for outcome in outcomes if outcome.reached]
    untouched = [outcome for outcome in reached if not outcome.contacts]
    paces = [outcome.pace for outcome in reached if outcome.pace is not None]
    runs = len(outcomes)
    return Score(runs, len(reached) / runs, len(untouched) / runs, median(paces) if paces else None)
