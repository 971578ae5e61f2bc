"""Rerun every benchmark, each in its own process: `python -m benchmarks`."""

import subprocess
import sys
from pathlib import Path

names = [
    path.stem
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    if "\ndef main(" in path.read_text("utf-8")
]
failed = []
for name in names:
    print(f"\n== {name}", flush=True)
    if subprocess.call([sys.executable, "-m", f"benchmarks.{name}"]):
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
