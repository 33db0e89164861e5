"""Compiled code: arrays in, arrays out. Tests hold each kernel equal to readable code."""
