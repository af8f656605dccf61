"""Checks that default runs on everyday models and multimodal targets are right, or are flagged."""
