"""Pictures: graphs, trees, states, maps and charts."""
