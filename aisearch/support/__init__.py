"""Checks on arguments, wording and the progress bar: nothing here is about searching."""
