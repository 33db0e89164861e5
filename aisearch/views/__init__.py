"""Drawings and widgets. A search records what it did, and a view draws the record.

The public names are listed in `__init__.pyi`, and each is imported when it is first used.
"""

import importlib

import lazy_loader

# A folder's first import binds its name here. Get that over with, so `draw` is the function.
importlib.import_module(f"{__name__}.draw")
del globals()["draw"]

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
