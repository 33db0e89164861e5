"""The views that belong to one lesson."""
