"""Fast twins of the readable algorithms: each numba kernel beside its driver."""
