"""The student notebooks, installed as `aisearch.notebooks`."""
