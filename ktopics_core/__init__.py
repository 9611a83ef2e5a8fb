"""Choose the number of LDA topics, tune the priors and explore the result.

analysis = Analysis(read("lee"))
analysis.choose_k()
analysis.fit().overview()
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Analysis": "analysis",
    "Cleaning": "corpus",
    "Cluster": "cluster",
    "InputError": "errors",
    "Workers": "workers",
    "read": "corpus",
    "write_all": "export",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    """Load on first use, so that importing one small module does not import them all."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
