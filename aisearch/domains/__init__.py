"""The problems to search, each with its heuristics."""
