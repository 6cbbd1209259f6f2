"""Makes the training scenes in shards, so that an interrupted run goes on where it stopped."""

import pickle
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import cv2

from slamvision.synth.assets import Assets
from slamvision.synth.crowds import Crowd, Crowds

SHARD_SCENES = 400


def _make_shard(kind: type[Crowds], assets: Assets, folder: Path, seed: int, number: int) -> Path:
    path = folder / f"{kind.__name__}-{seed}-{number:03}.pickle"
    if not path.exists():
        cv2.setNumThreads(1)
        crowds = kind(assets, seed * 1000 + number)
        partial_file = path.with_suffix(".part")
        partial_file.write_bytes(pickle.dumps([crowds.make() for _ in range(SHARD_SCENES)]))
        partial_file.replace(path)
    return path


def scene_shards(kind: type[Crowds], assets: Assets, folder: Path, seed: int, shards: int) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor() as pool:
        return list(pool.map(partial(_make_shard, kind, assets, folder, seed), range(shards)))


def training_scenes(assets: Assets, folder: Path, seed: int, shards: int) -> list[Crowd]:
    paths = scene_shards(Crowds, assets, folder, seed, shards)
    return [crowd for path in paths for crowd in pickle.loads(path.read_bytes())]
