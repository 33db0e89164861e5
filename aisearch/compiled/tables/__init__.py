"""The builder of pattern databases."""
