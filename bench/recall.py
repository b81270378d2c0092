"""Trains two towers with no settings, and prints their recall@10 and NDCG@10 beside those of EASE and of popularity."""

import argparse
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, stdev

import numpy as np
import pandas as pd

from events import COLUMNS, log_of
from sides import DATA, sparrow

TOP = 10
PENALTY = 300
DECAY = 0.8

Split = tuple[str, pd.DataFrame, pd.DataFrame]


def last_held_out(name: str, events: pd.DataFrame) -> Split:
    events = events.drop_duplicates(["user", "item"])
    test = events[events.groupby("user").cumcount() > 0].groupby("user").tail(1)
    return name, events.drop(test.index), test


def splits() -> Iterator[Split]:
    """Each has its events in the order of time."""
    if folder := os.environ.get("SPARROW_TEST_DATA"):
        files = (Path(folder, "movielens", f"events-{part}.csv") for part in ("train", "test"))
        train, test = (pd.read_csv(file, header=0, names=["user", "item", "time"]) for file in files)
        yield "MovieLens", train, test
        yield last_held_out("MovieLens, 30 events a user", train.groupby("user").tail(30))
    yield last_held_out("a made-up shop, 10 events a user", pd.read_csv(log_of(30_000, 3000, 5000)))


def ease(train: pd.DataFrame, test: pd.DataFrame) -> tuple[float, float]:
    """Steck's closed form, by way of the users' Gram matrix. The k-th latest item of a history weighs DECAY^k."""
    (users, user_ids), (items, item_ids) = pd.factorize(train.user), pd.factorize(train.item)
    had, recent = np.zeros((2, len(user_ids), len(item_ids)))
    had[users, items] = 1
    recent[users, items] = DECAY ** train.groupby("user").cumcount(ascending=False)
    solved = np.linalg.solve(had @ had.T + PENALTY * np.eye(len(had)), had)
    scores = np.where(had, -np.inf, recent @ had.T @ solved / (1 - (had * solved).sum(0)))
    top = np.argsort(-scores[user_ids.get_indexer(test.user)], axis=1)[:, :TOP]
    hits = top == item_ids.get_indexer(test.item)[:, None]
    return hits.sum(1).mean(), (hits / np.log2(np.arange(TOP) + 2)).sum(1).mean()


def towers(train: pd.DataFrame, test: pd.DataFrame, seeds: int) -> list[dict]:
    with tempfile.TemporaryDirectory(dir=DATA) as folder:
        files = Path(folder, "train.csv"), Path(folder, "test.csv")
        for events, file in zip((train, test), files, strict=True):
            events.to_csv(file, index=False)
        command = ["train", files[0], *COLUMNS, "--test", files[1], "--out", Path(folder, "model")]
        return [sparrow(*command, "--set", f"train.seed={seed}") for seed in range(1, seeds + 1)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run recall", description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="how often Sparrow trains (default: 5)")
    seeds = parser.parse_args().seeds
    if seeds < 1:
        parser.error("--seeds must be 1 or more")
    DATA.mkdir(parents=True, exist_ok=True)
    print("| set | Sparrow: recall | NDCG | time | EASE: recall | NDCG | most popular: recall | NDCG |")
    print("| --- " * 8 + "|")
    for name, train, test in splits():
        runs = towers(train, test, seeds)
        ours = ([run[metric] for run in runs] for metric in ("recall", "ndcg"))
        cells = [f"{mean(values):.3f}" + (f" ± {stdev(values):.3f}" if seeds > 1 else "") for values in ours]
        others = *ease(train, test), runs[0]["popular_recall"], runs[0]["popular_ndcg"]
        cells += [f"{mean(run['seconds'] for run in runs):.0f} s", *(f"{value:.3f}" for value in others)]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
