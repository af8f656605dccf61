"""Baseline samplers on JAX. Import them lazily: sections with no peer must run without JAX."""
