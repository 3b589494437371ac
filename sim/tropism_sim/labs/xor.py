"""The genetic algorithm breeds a 2-2-1 network that works out exclusive or."""

from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from tropism.learning.genetic import Generation, evolve
from tropism.learning.network import Array, Network, count_genes
from tropism_sim.labs import Lab

SIZES = (2, 2, 1)
CASES = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
ANSWERS = np.array([0, 1, 1, 0], np.float32)


def cost(population: Array, activation: str) -> Array:
    errors = Network(SIZES, population, activation)(CASES)[:, 0] - ANSWERS[:, None]
    costs: Array = (errors * errors).mean(axis=0)
    return costs


def run(seed: int, activation: str = "tanh", generations: int = 100, population: int = 5000) -> Lab:
    rng = np.random.default_rng(seed)
    first = rng.uniform(-9, 9, (count_genes(SIZES), population)).astype(np.float32)
    breeding = evolve(partial(cost, activation=activation), first, rng)
    for number, generation in enumerate(islice(breeding, generations), 1):
        yield partial(_draw, number, generation, activation)
    return {
        "generations": generations,
        "best_cost": generation.best_cost,
        "mean_cost": generation.mean_cost,
        "outputs": Network(SIZES, generation.best, activation)(CASES)[:, 0].tolist(),
    }


def _draw(number: int, generation: Generation, activation: str) -> dict[str, Any]:
    best = Network(SIZES, generation.best, activation)
    lines = [
        f"Generation {number}.",
        f"Mean cost {generation.mean_cost:.2g}, best {generation.best_cost:.2g}.",
        "",
    ]
    nodes = zip(
        ("h1", "h2", "out"),
        np.vstack(best.layers),
        (("a", "b"), ("a", "b"), ("h1", "h2")),
        strict=True,
    )
    for name, (first, second, bias), (x, y) in nodes:
        lines.append(f"{name:>4} = {activation}({first:+.2f} {x} {second:+.2f} {y} {bias:+.2f})")
    lines += ["", " a b  wanted     out"]
    for (a, b), wanted, (output,) in zip(CASES, ANSWERS, best(CASES), strict=True):
        lines.append(
            f" {a} {b}  {wanted:6g}  {output:6.3f}  {'#' * round(20 * max(output, 0))}".rstrip()
        )
    return {
        "text": "\n".join(lines),
        "status": " ".join(lines[:2]),
        "generation": number,
        "best": generation.best_cost,
        "mean": generation.mean_cost,
        "genes": generation.best.tolist(),
        "answers": np.column_stack([CASES, ANSWERS, best(CASES)]).tolist(),
    }
