"""The disk's own rate of random reads, past the system's cache."""

import mmap
import os
import random
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PAGE = 4096
PAGES = 1 << 17
SECONDS = 3


def reads_per_second(folder: Path, threads: int) -> float:
    with tempfile.NamedTemporaryFile(dir=folder) as file:
        for _ in range(PAGES // 256):
            file.write(os.urandom(256 * PAGE))
        file.flush()
        os.fsync(file.fileno())
        descriptor = os.open(file.name, os.O_RDONLY | os.O_DIRECT)
        end = time.perf_counter() + SECONDS

        def read(_: int) -> int:
            aligned = mmap.mmap(-1, PAGE)
            count = 0
            while time.perf_counter() < end:
                os.preadv(descriptor, [aligned], random.randrange(PAGES) * PAGE)
                count += 1
            return count

        try:
            with ThreadPoolExecutor(threads) as pool:
                return sum(pool.map(read, range(threads))) / SECONDS
        finally:
            os.close(descriptor)
