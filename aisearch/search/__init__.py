"""The algorithms, and what they take and return."""
