"""Topic shares within groups of documents, with intervals."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ktopics_core.errors import InputError

PERIODS = ("hour", "day", "week", "month", "quarter", "year", "5 years", "decade")
MOST_PERIODS = 60
FEWEST_PER_PERIOD = 5  # rows, on average


def period_starts(dates: pd.Series, period: str) -> pd.Series:
    if period not in PERIODS:
        raise InputError(f"The period must be one of {', '.join(PERIODS)}, not '{period}'.")
    days = dates.to_numpy().astype("datetime64[D]")
    if period == "hour":
        starts = dates.to_numpy().astype("datetime64[h]")
    else:
        unit, length, offset = {
            "day": ("D", 1, 0),
            "week": ("D", 7, 3),  # NumPy counts from a Thursday
            "month": ("M", 1, 0),
            "quarter": ("M", 3, 0),
            "year": ("Y", 1, 0),
            "5 years": ("Y", 5, 0),
            "decade": ("Y", 10, 0),
        }[period]
        units = days.astype(f"datetime64[{unit}]")
        starts = units - (units.astype(np.int64) + offset) % length
    return pd.Series(starts.astype("datetime64[s]"), name="period")


def fitting_period(dates: pd.Series) -> str:
    """The period that gives the most points that still hold a few rows each. Of equals, the longest."""
    points = {period: period_starts(dates, period).nunique() for period in reversed(PERIODS)}
    most = min(MOST_PERIODS, max(dates.count() / FEWEST_PER_PERIOD, 6))
    allowed = [period for period in points if points[period] <= most] or ["decade"]
    best = max(allowed, key=points.__getitem__)
    if points[best] == 1:  # one point is no trend
        return next((period for period in points if points[period] > 1), "day")
    return "year" if points[best] == points["year"] else best


def _sums(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return csr_array((np.ones(len(codes)), (codes, np.arange(len(codes))))) @ values


def group_shares(theta: np.ndarray, groups: pd.Series, rows: np.ndarray) -> pd.DataFrame:
    """Each group's mean θ with a 95% t interval. Passages of one row are one observation, not many."""
    from scipy.special import stdtrit

    codes, labels = pd.factorize(groups, sort=True)
    if labels.empty:
        raise InputError("No document has a value in that column.")
    theta, rows, codes = theta[codes >= 0], rows[codes >= 0], codes[codes >= 0]
    documents, k = np.bincount(codes), theta.shape[1]
    means = _sums(theta, codes) / documents[:, None]
    _, firsts, row_codes = np.unique(rows, return_index=True, return_inverse=True)
    squares = _sums(_sums(theta - means[codes], row_codes) ** 2, codes[firsts])
    observed = np.bincount(codes[firsts])
    freedom = np.where(observed > 1, observed - 1, np.nan)
    margins = (stdtrit(freedom, 0.975) * np.sqrt(observed / freedom) / documents)[:, None] * np.sqrt(squares)
    return pd.DataFrame(
        {
            groups.name: labels.repeat(k),
            "topic": np.tile(np.arange(1, k + 1), len(labels)),
            "documents": documents.repeat(k),
            "share": means.ravel(),
            "low": (means - margins).clip(0, 1).ravel(),
            "high": (means + margins).clip(0, 1).ravel(),
        }
    )
