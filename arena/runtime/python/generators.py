"""Seeding a bot's random generators."""

import hashlib
import importlib.util
import random
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any


def generator_seed(seed: str, generator: str) -> int:
    """A separate seed for each of a seat's generators."""
    return int.from_bytes(hashlib.blake2b(f"{generator}:{seed}".encode(), digest_size=16).digest())


def _seed_numpy(module: ModuleType, seed: str) -> None:
    number = generator_seed(seed, "numpy")
    module.seed([number >> shift & 0xFFFFFFFF for shift in (0, 32, 64, 96)])


def _seed_torch(module: ModuleType, seed: str) -> None:
    if hasattr(module, "default_generator"):  # a bot may have its own torch.py
        module.default_generator.manual_seed(generator_seed(seed, "torch") % 2**64)


_PACKAGES = {"numpy.random": _seed_numpy, "torch": _seed_torch}


def seed_globals(seed: str) -> None:
    """A package that was preloaded would otherwise give the same numbers to every bot, in every match."""
    random.seed(generator_seed(seed, "random"))
    for name, seed_it in _PACKAGES.items():
        if name in sys.modules:
            seed_it(sys.modules[name], seed)
    sys.meta_path.insert(0, _SeedOnImport(seed))


class _SeedOnImport:
    """Importing numpy only to seed it would cost every bot a tenth of a second a match."""

    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._finding = False

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in _PACKAGES or self._finding:
            return None
        self._finding = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._finding = False
        if spec and spec.loader:
            loader: Any = spec.loader
            run = loader.exec_module

            def run_and_seed(module: ModuleType) -> None:
                run(module)
                _PACKAGES[name](module, self._seed)

            loader.exec_module = run_and_seed
        return spec
