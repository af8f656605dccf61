"""Samples eight schools once with the peer that the argument names: `jax` or `numpyro`."""

import sys

from benchmarks import targets


def main(peer_name: str) -> None:
    # Each value of max_chunks gives an ESS near 10,000, the default at which Hastings stops.
    if peer_name == "jax":
        from benchmarks.peers import random_walks

        run = random_walks.sample_with_true_covariance(targets.make_schools(), max_chunks=5)
    else:
        from benchmarks.peers import nuts

        run = nuts.sample_target(targets.make_schools(), max_chunks=16)
    print(run.draws.mean(axis=(0, 1)))


if __name__ == "__main__":
    main(sys.argv[1])
