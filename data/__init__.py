"""The lectures' problems and recorded results, installed as `aisearch.data`."""
