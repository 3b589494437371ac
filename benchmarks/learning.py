"""The figures for the labs and the learning brains in docs/results.md.

Usage: learning.py [DATA], where DATA holds scitos/. The peers are in the `bench` dependency group.
"""

import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median

import jax
import jax.numpy as jnp
import numpy as np
from evosax.algorithms import SimpleGA
from sklearn.neural_network import MLPClassifier

import tropism
from tropism.learning.genetic import evolve
from tropism.learning.network import Network
from tropism_sim import load_world
from tropism_sim.boards.harness import miswiring_for
from tropism_sim.labs import findings, letters, rules, xor
from tropism_sim.scoring import Trial, attempt_all, score

FIRST_SEED = 7_000_000
ROBOT = tropism.load_robot("reference")


def seeds(count: int) -> range:
    return range(FIRST_SEED, FIRST_SEED + count)


def labs() -> None:
    for how in ({"original": True}, {}, {"wander": True}):
        runs = [findings(rules.run(seed, **how)) for seed in seeds(10_000)]
        print("lab rules", how, rules.summarise(runs, "wander" in how))
    for chosen in ("AB", "".join(letters.GLYPHS)):
        runs = [findings(letters.run(seed, chosen)) for seed in seeds(20)]
        worst = {key: min(run[key] for run in runs) for key in ("clean", "flipped")}
        print("lab letters", chosen, "worst of 20:", worst)
    for activation in ("tanh", "sigmoid"):
        costs = [findings(xor.run(seed, activation))["best_cost"] for seed in seeds(20)]
        print(f"lab xor, {activation}: worst best cost of 20, {max(costs):.2g}")


def robots() -> None:
    for name, seconds in (("rules", 40), ("neuron", None)):
        brain, trials = tropism.load_brain(name, ROBOT), []
        for seed in seeds(320):
            faults = miswiring_for(seed) if name == "rules" else frozenset()
            trial = Trial(ROBOT, brain, partial(load_world, "room", seed), seed, seconds=seconds)
            trials.append(trial._replace(miswired=faults))
        outcomes = list(attempt_all(trials))
        print(name, score(outcomes), f"median {median(each.seconds for each in outcomes):.1f} s")


def scitos(data: Path) -> None:
    # The rates, and the shrinking of weights between passes, were chosen on the training part.
    for sensors, rate, shrink in ((4, 1, 0), (24, 2, 0.1)):
        rows = np.loadtxt(data / f"scitos/sensor_readings_{sensors}.data", str, delimiter=",")
        inputs, moves = rows[:, :-1].astype(float), np.unique(rows[:, -1], return_inverse=True)[1]
        cut = len(rows) * 3 // 4
        inputs = (inputs - inputs[:cut].mean(axis=0)) / inputs[:cut].std(axis=0)
        ours, theirs = [], []
        for seed in range(3):
            rng = np.random.default_rng(seed)
            network = Network.random((sensors, 64, 4), rng)
            for pace in np.linspace(1, 0, 100, endpoint=False):
                order = rng.permutation(cut)
                network.genes *= 1 - shrink * pace
                network.learn(inputs[order], np.eye(4)[moves[order]], rate * pace)
            ours.append((network(inputs[cut:]).argmax(axis=1) == moves[cut:]).mean())
            peer = MLPClassifier((64,), max_iter=1000, random_state=seed)
            theirs.append(peer.fit(inputs[:cut], moves[:cut]).score(inputs[cut:], moves[cut:]))
        print(f"SCITOS, {sensors} sensors: ours {mean(ours):.1%}, scikit-learn {mean(theirs):.1%}")


def race(title: str, per: int, repeats: int, **runners: Callable[[], object]) -> None:
    """Median times, taken in turn so that both meet the same load."""
    times: dict[str, list[float]] = {name: [] for name in runners}
    for _ in range(repeats):
        for name, runner in runners.items():
            began = time.perf_counter()
            runner()
            times[name].append((time.perf_counter() - began) / per * 1e6)
    ours, theirs = (median(each) for each in times.values())
    print(
        f"{title}: ours {ours:.0f} us, {list(times)[1]} {theirs:.0f} us, {theirs / ours:.1f} times"
    )


def speeds() -> None:
    rng = np.random.default_rng(FIRST_SEED)
    inputs, answers = rng.integers(2, size=(2000, 25)).astype(float), rng.integers(9, size=2000)
    peer = MLPClassifier(
        (10,), "logistic", solver="sgd", batch_size=1, momentum=0, alpha=0, shuffle=False
    )
    race(
        "One example of online backpropagation, 25-10-9",
        len(inputs),
        9,
        ours=partial(Network.random((25, 10, 9), rng).learn, inputs, np.eye(9)[answers]),
        sklearn=partial(peer.partial_fit, inputs, answers, classes=range(9)),
    )
    first = rng.uniform(-9, 9, (9, 5000)).astype(np.float32)
    breeding = evolve(partial(xor.cost, activation="tanh"), first, rng)
    race(
        "One XOR generation of 5,000",
        20,
        9,
        ours=lambda: [next(breeding) for _ in range(20)],
        evosax=evosax_generations(first.T, 20),
    )


def evosax_generations(first: np.ndarray, count: int) -> Callable[[], object]:
    """The same work for evosax, with all the generations compiled into one call."""

    def cost(genes: jax.Array) -> jax.Array:
        hidden = jnp.tanh(xor.CASES @ genes[:4].reshape(2, 2) + genes[4:6])
        return jnp.mean((jnp.tanh(hidden @ genes[6:8] + genes[8]) - xor.ANSWERS) ** 2)

    algorithm = SimpleGA(population_size=len(first), solution=jnp.zeros(9))
    algorithm.elite_ratio, settings = 0.25, algorithm.default_params
    state = algorithm.init(jax.random.key(0), jnp.array(first), jax.vmap(cost)(first), settings)

    def generation(state: object, key: jax.Array) -> tuple[object, None]:
        population, state = algorithm.ask(key, state, settings)
        return algorithm.tell(key, population, jax.vmap(cost)(population), state, settings)[0], None

    keys = jax.random.split(jax.random.key(1), count)
    breed = jax.jit(lambda state: jax.lax.scan(generation, state, keys))
    return lambda: jax.block_until_ready(breed(state))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    speeds()
    labs()
    robots()
    if sys.argv[1:]:
        scitos(Path(sys.argv[1]))
