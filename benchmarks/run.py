"""Run every benchmark in turn, and print Markdown: python benchmarks/run.py [NAME ...]"""

import os
import subprocess
import sys
from pathlib import Path

NAMES = [
    *("callbacks", "grids", "roads", "tiles", "pattern_tables", "audits", "reading"),
    *("scaling", "widgets", "lessons", "checks", "grading"),
]

if __name__ == "__main__":
    failed = False
    for name in sys.argv[1:] or NAMES:
        print(f"\n## {name}\n", flush=True)
        command = [sys.executable, str(Path(__file__).with_name(f"{name}.py"))]
        failed |= subprocess.call(command, env=os.environ | {"TQDM_DISABLE": "1"}) != 0
    sys.exit(failed)
