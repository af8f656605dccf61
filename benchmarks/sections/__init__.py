"""The sections of `benchmarks.bench`. Each yields the rows of one table."""
