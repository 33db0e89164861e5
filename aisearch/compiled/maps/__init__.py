"""Best-first search on graphs and grids."""
