"""Training on one core and two, and on 50 to 10,000 leaves: `python -m benchmarks.scaling [METHOD...]`.

The leaves are real scans, stretched and tinted into 150 made-up species. They show cost, never accuracy.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from plantlab import open_collection
from plantlab.batch import run_batch

SPECIES = 150
BATCH = """import sys, time, plantlab
from plantlab.describing import describe_with
classifier, collection = plantlab.leaf.LeafClassifier(sys.argv[1]), plantlab.open_collection(sys.argv[2])
classifier.describe_photo(collection.photos[0])
start = time.perf_counter()
describe_with(classifier, collection)
print(time.perf_counter() - start)"""


def make_leaves(folder: Path, count: int, species: int) -> None:
    swedish = open_collection("swedish")
    by_species = list(swedish.table.groupby("species").indices.values())

    def make(number: int) -> None:
        kind, member = number % species, number // species
        rows = by_species[kind % len(by_species)]
        style = np.random.default_rng(kind)
        pixels = cv2.resize(
            swedish.photos[rows[member % len(rows)]].pixels(), None, fx=style.uniform(0.7, 1.3), fy=1
        )
        tinted = 255 - cv2.multiply(255 - pixels, (*style.uniform(0.85, 1.15, 3), 1))
        (folder / str(kind)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(tinted).save(folder / str(kind) / f"{number}.jpg", quality=90)

    run_batch(make, range(count))


def command_costs(method: str, folder: Path) -> dict[str, tuple[float, float]]:
    """Seconds and peak gigabytes of `plantlab train` on an empty cache, and of other commands after it."""
    costs = {}
    with tempfile.TemporaryDirectory() as cache:
        leaves, model = ["leaves", str(folder), "--method", method], f"{cache}/model"
        commands = {
            "train": [*leaves, "-o", model],
            "describe": [*leaves, "-o", f"{cache}/features.csv"],
            "identify": [model, str(folder), "--format", "csv"],
        }
        for name, arguments in commands.items():
            start = time.perf_counter()
            process = subprocess.Popen(
                [sys.executable, "-m", "plantlab", name, *arguments],
                env=os.environ | {"PLANTLAB_CACHE": cache},
                stdout=subprocess.DEVNULL,
            )
            _, status, usage = os.wait4(process.pid, 0)
            assert status == 0, f"{name} failed"
            costs[name] = time.perf_counter() - start, usage.ru_maxrss / 2**20
    return costs


def batch_seconds(method: str, folder: Path, cores: int) -> float:
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    with tempfile.TemporaryDirectory() as cache:
        command = ["taskset", "-c", allowed, sys.executable, "-c", BATCH, method, str(folder)]
        return float(subprocess.check_output(command, env=os.environ | {"PLANTLAB_CACHE": cache}))


def main(*methods: str) -> None:
    with tempfile.TemporaryDirectory() as root:
        folders = {count: Path(root) / str(count) for count in (50, 1_000, 10_000)}
        for count, folder in folders.items():
            make_leaves(folder, count, min(SPECIES, count // 5))
        for method in methods or ("enhanced", "paper"):
            for count in (1_000, 10_000):
                one, two = (batch_seconds(method, folders[count], cores) for cores in (1, 2))
                print(
                    f"{method}: {count:,} take {one:.1f} s on one core, {two:.1f} s on two: {one / two:.2f}"
                )
            costs = {count: command_costs(method, folder) for count, folder in folders.items()}
            for count, by_command in costs.items():
                for name, (seconds, peak) in by_command.items():
                    ratio = seconds / costs[1_000][name][0]
                    print(f"  {name} {count:,}: {seconds:.1f} s ({ratio:.2f}), {peak:.2f} GB", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
