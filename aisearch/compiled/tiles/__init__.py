"""IDA* on sliding tiles."""
