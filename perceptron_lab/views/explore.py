"""The explorers. Each takes a data set, or `X, y`, and shows an example if given neither."""

from .explorers.boundary import Boundary as boundary
from .explorers.hulls import Gates as gates
from .explorers.hulls import hulls
from .explorers.loss import Loss as loss
from .explorers.network import Network as network
from .explorers.neuron import Neuron as neuron
from .explorers.pixels import Pixels as pixels
from .explorers.proof import Proof as proof
from .explorers.space import Lift as lift
from .explorers.space import Plane as plane
from .explorers.training import Training as training

__all__ = [
    "boundary",
    "gates",
    "hulls",
    "lift",
    "loss",
    "network",
    "neuron",
    "pixels",
    "plane",
    "proof",
    "training",
]
