"""How answers are tried, and how their mistakes are told apart."""
