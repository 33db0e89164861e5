"""Combining, auditing and precomputing heuristics."""
