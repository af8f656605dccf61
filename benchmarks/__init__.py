"""Speed and accuracy benchmarks. Run `python -m benchmarks.bench` or `benchmarks.accuracy`."""
