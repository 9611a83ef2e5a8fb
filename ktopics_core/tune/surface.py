"""A smooth guess at perplexity over the whole grid, from the nodes tried so far: a Gaussian process."""

import numpy as np

REACH = 0.3  # the kernel's length, as a share of the range
NOISE = 1e-3
VALLEY_NODES = 10


class Surface:
    """Nodes are numbered row by row. `height` and `doubt` share a unit, and lower is better."""

    def __init__(self, grid: int, nodes: np.ndarray, perplexities: np.ndarray) -> None:
        self._places = np.indices((grid, grid)).reshape(2, -1, 1) / (grid * REACH)
        excess = np.log(perplexities / perplexities.min())
        # The logarithm keeps the far slopes from swamping the valley floor.
        heights = np.log1p(excess / (np.sort(excess)[:VALLEY_NODES].mean() + 1e-9))
        self._scale = heights.std()
        kernel = self._kernel(nodes)
        whitening = np.linalg.inv(np.linalg.cholesky(kernel[nodes] + NOISE * np.eye(len(nodes))))
        self._explained = kernel @ whitening.T
        self.height = self._explained @ (whitening @ (heights - heights.mean()))

    def _kernel(self, nodes: np.ndarray) -> np.ndarray:
        distance = np.sqrt(5 * ((self._places - self._places[:, None, nodes, 0]) ** 2).sum(axis=0))
        return (1 + distance + distance**2 / 3) * np.exp(-distance)  # Matérn 5/2

    @property
    def doubt(self) -> np.ndarray:
        return self._scale * np.sqrt(np.maximum(1 - np.einsum("ij,ij->i", self._explained, self._explained), 0))

    def expect(self, node: int) -> None:
        """An ant is on its way to `node`, so there is less left to learn around it."""
        covariance = self._kernel(np.array([node]))[:, 0] - self._explained @ self._explained[node]
        self._explained = np.column_stack([self._explained, covariance / np.sqrt(covariance[node] + NOISE)])
