"""A network of any depth, and backpropagation."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
ACTIVATIONS = ("sigmoid", "tanh")


def count_genes(sizes: Sequence[int]) -> int:
    return sum((below + 1) * above for below, above in pairwise(sizes))


class Network:
    """Layers of nodes, each of which squashes its bias plus a weighted sum of the layer below.

    `genes` holds every number: for each node, its weights and then its bias. Given a column of
    genes for each member of a population, this is all of their networks at once.
    """

    def __init__(self, sizes: Sequence[int], genes: Array, activation: str = "sigmoid") -> None:
        if activation not in ACTIVATIONS or len(sizes) < 2 or len(genes) != count_genes(sizes):
            raise ValueError(f"Give {count_genes(sizes)} genes, and sigmoid or tanh.")
        self.sizes, self.genes, self.activation = tuple(sizes), genes, activation
        self.layers: list[Array] = []  # views of the genes, with a row for each node
        for below, above in pairwise(sizes):
            layer, genes = genes[: (below + 1) * above], genes[(below + 1) * above :]
            self.layers.append(layer.reshape(above, below + 1, *layer.shape[1:]))

    @classmethod
    def random(
        cls, sizes: Sequence[int], rng: np.random.Generator, activation: str = "sigmoid"
    ) -> Self:
        return cls(sizes, rng.uniform(-0.5, 0.5, count_genes(sizes)), activation)

    def __call__(self, inputs: ArrayLike) -> Array:
        """The outputs for one input, or for a row each. A population adds a last axis."""
        columns = np.asarray(inputs, self.genes.dtype).T
        nodes = self._blank_nodes(*columns.shape[1:], *self.genes.shape[1:])
        nodes[0][:-1] = columns.reshape(columns.shape + (1,) * (self.genes.ndim - 1))
        self._forward(nodes)
        return nodes[-1][:-1].swapaxes(0, columns.ndim - 1)

    def learn(self, inputs: ArrayLike, targets: ArrayLike, rate: float = 0.5) -> float:
        """Step downhill after each example in turn. Returns their mean squared error."""
        inputs, targets = np.asarray(inputs, float), np.asarray(targets, float)
        nodes, total = self._blank_nodes(), 0.0
        first, last = nodes[0][:-1], nodes[-1][:-1]
        for example, target in zip(inputs, targets, strict=True):
            first[:] = example
            self._forward(nodes)
            blame = last - target
            total += blame.dot(blame)
            blame *= rate
            for depth in reversed(range(len(self.layers))):
                layer, output = self.layers[depth], nodes[depth + 1][:-1]
                step = blame * self._slope(output)
                if depth:  # blame passes down through the weights as they were
                    blame = step.dot(layer)[:-1]
                layer -= step[:, None].dot(nodes[depth][None])
        return total / targets.size

    def _blank_nodes(self, *batch: int) -> list[Array]:
        """Room for each layer's outputs. Its last node is always 1, to carry the biases."""
        return [np.ones((size + 1, *batch), self.genes.dtype) for size in self.sizes]

    def _forward(self, nodes: list[Array]) -> None:
        for layer, below, above in zip(self.layers, nodes, nodes[1:], strict=False):
            sums = (
                layer.dot(below) if layer.ndim == 2 else np.einsum("abp,b...p->a...p", layer, below)
            )
            if self.activation == "tanh":
                np.tanh(sums, above[:-1])
            else:  # 1 / (1 + exp(-x)), in a form that cannot overflow
                above[:-1] = np.tanh(sums * 0.5) * 0.5 + 0.5

    def _slope(self, output: Array) -> Array:
        slope: Array = (1.0 if self.activation == "tanh" else output) - output * output
        return slope
