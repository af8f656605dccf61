"""Effective sample size of stored draws, as in Vehtari et al. (2021), without splitting chains."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.fft import irfft, rfft
from scipy.special import ndtri
from scipy.stats import rankdata


def compute_ess(draws: NDArray[Any]) -> float:
    """Returns the ESS of the mean of one quantity. `draws` is indexed [chain, draw]."""
    chain_count, draw_count = draws.shape
    values = draws.astype(np.float64)
    means = values.mean(axis=1, keepdims=True)
    power_spectrum = np.abs(rfft(values - means, 2 * draw_count)) ** 2
    autocovariance = irfft(power_spectrum.mean(axis=0))[:draw_count] / draw_count
    variance = autocovariance[0] + (means.var(ddof=1) if chain_count > 1 else 0)
    autocorrelation = (
        1 - (autocovariance[0] - autocovariance) * draw_count / (draw_count - 1) / variance
    )
    # Geyer's initial monotone sequence: the sums of adjacent lags are made non-increasing, and
    # truncated at zero.
    pair_sums = autocorrelation[: draw_count // 2 * 2].reshape(-1, 2).sum(axis=1)
    autocorrelation_time = 2 * np.minimum.accumulate(pair_sums).clip(min=0).sum() - 1
    return float(draws.size / max(autocorrelation_time, 1 / np.log10(draws.size)))


def compute_min_bulk_ess(draws: NDArray[Any]) -> float:
    """Returns the minimum rank-normalised ESS. `draws` is indexed [chain, draw, quantity]."""
    return min(
        compute_ess(ndtri((rankdata(x) - 0.375) / (x.size + 0.25)).reshape(x.shape))
        for x in np.moveaxis(draws, -1, 0)
    )
