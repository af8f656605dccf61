"""The ten ordinary posteriors of benchmarks/posteriordb, as NumPyro models."""

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
from jax.flatten_util import ravel_pytree
from numpyro import distributions as dist
from numpyro import sample
from numpyro.distributions import constraints
from numpyro.infer.util import potential_energy, unconstrain_fn

from benchmarks.command import Json
from benchmarks.peers import nuts, runtime
from benchmarks.targets import Array

ODE_STEPS_PER_YEAR = 4  # Must equal steps_per_year in lynx_hare.hpp.


def _sample_flat_prior(
    name: str, support: Any = constraints.real, shape: tuple[int, ...] = ()
) -> Array:
    return sample(name, dist.ImproperUniform(support, shape, ()))


def define_schools(data: Json) -> None:
    mu, tau = sample("mu", dist.Normal(0, 5)), sample("tau", dist.HalfCauchy(5))
    z = sample("z", dist.Normal(jnp.zeros(8), 1))
    sample("y", dist.Normal(mu + tau * z, data["sigma"]), obs=data["y"])


def define_kidiq(data: Json) -> None:
    beta, sigma = _sample_flat_prior("beta", shape=(2,)), sample("sigma", dist.HalfCauchy(2.5))
    sample("y", dist.Normal(beta[0] + beta[1] * data["mom_iq"], sigma), obs=data["kid_score"])


def define_earnings(data: Json) -> None:
    beta, sigma = (
        _sample_flat_prior("beta", shape=(2,)),
        _sample_flat_prior("sigma", constraints.positive),
    )
    sample("y", dist.Normal(beta[0] + beta[1] * data["height"], sigma), obs=data["earn"])


def define_ark(data: Json) -> None:
    order, y = int(data["K"]), data["y"]
    alpha, sigma = sample("alpha", dist.Normal(0, 10)), sample("sigma", dist.HalfCauchy(2.5))
    beta = sample("beta", dist.Normal(jnp.zeros(order), 10))
    lagged_y = np.column_stack([y[order - 1 - k : -1 - k] for k in range(order)])
    sample("y", dist.Normal(alpha + lagged_y @ beta, sigma), obs=y[order:])


def define_garch(data: Json) -> None:
    mu, alpha0 = _sample_flat_prior("mu"), _sample_flat_prior("alpha0", constraints.positive)
    alpha1 = _sample_flat_prior("alpha1", constraints.unit_interval)
    beta1 = _sample_flat_prior("beta1", constraints.interval(0, 1 - alpha1))
    shocks = alpha0 + alpha1 * (data["y"] - mu) ** 2
    _, variances = jax.lax.scan(
        lambda variance, shock: (shock + beta1 * variance, variance), data["sigma1"] ** 2, shocks
    )
    sample("y", dist.Normal(mu, jnp.sqrt(variances)), obs=data["y"])


def define_gauss_mix(data: Json) -> None:
    mu = sample("mu", dist.ImproperUniform(constraints.ordered_vector, (), (2,)))
    sigma, theta = (
        sample("sigma", dist.HalfNormal(jnp.full(2, 2.0))),
        sample("theta", dist.Beta(5, 5)),
    )
    first_log_density, second_log_density = (
        dist.Normal(mu[k], sigma[k]).log_prob(data["y"]) for k in range(2)
    )
    numpyro.factor("prior", dist.Normal(0, 2).log_prob(mu))
    numpyro.factor(
        "y",
        jnp.logaddexp(jnp.log(theta) + first_log_density, jnp.log1p(-theta) + second_log_density),
    )


def define_sblrc(data: Json) -> None:
    beta = sample("beta", dist.Normal(jnp.zeros(int(data["D"])), 10))
    sample("y", dist.Normal(data["X"] @ beta, sample("sigma", dist.HalfNormal(10))), obs=data["y"])


def define_kilpisjarvi(data: Json) -> None:
    alpha = sample("alpha", dist.Normal(data["pmualpha"], data["psalpha"]))
    beta = sample("beta", dist.Normal(data["pmubeta"], data["psbeta"]))
    sigma = _sample_flat_prior("sigma", constraints.positive)
    sample("y", dist.Normal(alpha + beta * data["x"], sigma), obs=data["y"])


def define_lynx_hare(data: Json) -> None:
    theta = _sample_flat_prior("theta", constraints.positive, (4,))
    prior = dist.Normal(np.tile([1, 0.05], 2), np.tile([0.5, 0.05], 2))
    numpyro.factor("prior", prior.log_prob(theta))
    z_init = sample("z_init", dist.LogNormal(np.log([10, 10]), 1))
    sigma = sample("sigma", dist.LogNormal(-np.ones(2), 1))

    def compute_derivative(z: Array) -> Array:
        return z * jnp.stack([theta[0] - theta[1] * z[1], theta[3] * z[0] - theta[2]])

    def run_rk4_step(z: Array, h: Array) -> tuple[Array, Array]:
        k1 = compute_derivative(z)
        k2 = compute_derivative(z + h / 2 * k1)
        k3 = compute_derivative(z + h / 2 * k2)
        z = z + h / 6 * (k1 + 2 * k2 + 2 * k3 + compute_derivative(z + h * k3))
        return z, z

    substep_count = ODE_STEPS_PER_YEAR
    trajectory = jax.lax.scan(
        run_rk4_step,
        z_init,
        np.repeat(np.diff(data["ts"], prepend=0) / substep_count, substep_count),
    )[1]
    sample("y_init", dist.LogNormal(jnp.log(z_init), sigma), obs=data["y_init"])
    sample(
        "y",
        dist.LogNormal(jnp.log(trajectory[substep_count - 1 :: substep_count]), sigma),
        obs=data["y"],
    )


def define_diamonds(data: Json) -> None:
    centred_x = data["X"][:, 1:] - data["X"][:, 1:].mean(axis=0)
    b = sample("b", dist.Normal(jnp.zeros(centred_x.shape[1]), 1))
    intercept, sigma = (
        sample("Intercept", dist.StudentT(3, 8, 10)),
        _sample_flat_prior("sigma", constraints.positive),
    )
    numpyro.factor("prior", dist.StudentT(3, 0, 10).log_prob(sigma))
    sample("y", dist.Normal(intercept + jnp.dot(centred_x, b), sigma), obs=data["Y"])


MODELS: dict[str, Callable[[Json], None]] = {
    "schools": define_schools,
    "kidiq": define_kidiq,
    "earnings": define_earnings,
    "ark": define_ark,
    "garch": define_garch,
    "gauss_mix": define_gauss_mix,
    "sblrc": define_sblrc,
    "kilpisjarvi": define_kilpisjarvi,
    "lynx_hare": define_lynx_hare,
    "diamonds": define_diamonds,
}


def _collect_reference_means(name: str, reference: Json) -> Json:
    """Returns the reference means as one array per variable."""
    means: Json = {}
    for quantity, summary in reference.items():
        variable, bracket, _ = quantity.partition("[")
        mean = summary["mean"]
        means[variable] = np.append(means.get(variable, []), mean) if bracket else np.array(mean)
    if name == "schools":
        means["z"] = (means.pop("theta") - means["mu"]) / means["tau"]
    return means


def sample_posterior(name: str, json_data: Json, reference: Json) -> runtime.TimedRun:
    """Runs NUTS in f64 from the reference means, with a dense mass matrix except for schools."""
    runtime.set_precision("f64")
    numpyro.enable_validation(False)
    data = {key: np.array(value, float) for key, value in json_data.items()}
    model = MODELS[name]
    unconstrained_means = jax.jit(lambda means: unconstrain_fn(model, (data,), {}, means))(
        _collect_reference_means(name, reference)
    )
    initial_point, unflatten = ravel_pytree(unconstrained_means)
    return nuts.sample_density(
        lambda x: -potential_energy(model, (data,), {}, unflatten(x)),
        np.asarray(initial_point),
        dense_mass=name != "schools",
        # Regularisation dominates the smallest eigenvalue of a near-singular covariance, such as
        # kilpisjarvi's. Above 10 dimensions it is required, because the first adaptation windows
        # have too few draws.
        regularize_mass_matrix=initial_point.size > 10,
    )
