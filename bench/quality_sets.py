"""The logs that `quality` judges by: public ones, and made-up ones of other shapes."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from sides import DATA

Columns = dict[str, np.ndarray]


class QualitySet(NamedTuple):
    """`ids` are the columns of whole numbers that are categories. Only CatBoost is told."""

    name: str
    folder: Path
    label: str
    positive: str
    ids: list[str]


PUBLIC = {
    "movielens": ("liked", "1", ["userId", "movieId"]),
    "adult": ("class", ">50K", []),
    "coupon": ("Y", "1", []),
    "shoppers": ("Revenue", "TRUE", ["OperatingSystems", "Browser", "Region", "TrafficType"]),
    "credit": ("default", "1", ["SEX", "EDUCATION", "MARRIAGE"]),
}


def zipf(random: np.random.Generator, ids: int, rows: int, power: float = 0.9) -> np.ndarray:
    shares = np.arange(1, ids + 1) ** -power
    return random.choice(ids, rows, p=shares / shares.sum())


def effect(random: np.random.Generator, size: float, *columns: np.ndarray) -> np.ndarray:
    """A normal draw for each combination of the columns' values."""
    cells = np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].ravel()
    return random.normal(0, size, cells.max() + 1)[cells]


def renamed(random: np.random.Generator, ids: np.ndarray) -> np.ndarray:
    """Numbers whose order says nothing."""
    return random.choice(300_000, ids.max() + 1, replace=False)[ids]


def all_ids(random: np.random.Generator) -> tuple[Columns, np.ndarray]:
    """Clerks of branches order parts from vendors. Nearly all that counts lies in pairs."""
    rows = 40_000
    clerk, part = zipf(random, 5000, rows, 0.6), zipf(random, 6000, rows)
    branch = zipf(random, 400, 5000)[clerk]
    region, grade = zipf(random, 30, 400)[branch], zipf(random, 60, 5000)[clerk]
    part = np.where(random.random(rows) < 0.5, (branch * 13 + part % 12) % 6000, part)
    vendor = zipf(random, 200, 6000)[part]
    logit = 2.5 + effect(random, 0.8, clerk) + effect(random, 0.6, part) + effect(random, 0.5, branch)
    logit += effect(random, 1.2, branch, part) + effect(random, 0.7, grade, region) + effect(random, 0.6, clerk, vendor)
    columns = {"clerk": clerk, "part": part, "branch": branch, "region": region, "grade": grade, "vendor": vendor}
    return {name: renamed(random, ids) for name, ids in columns.items()}, logit


def visits(random: np.random.Generator, rows: int) -> tuple[Columns, np.ndarray]:
    """Most users come once or twice, and those click less. Tastes are of low rank."""
    user, item, site = zipf(random, rows // 2, rows, 0.8), zipf(random, rows // 12, rows), zipf(random, 300, rows)
    taste = (random.normal(0, 0.6, (rows // 2, 4))[user] * random.normal(0, 0.6, (300, 4))[site]).sum(1)
    price, slot = random.lognormal(3, 1, rows // 12)[item].round(2), random.integers(1, 9, rows)
    logit = -1.2 + effect(random, 0.7, user) + effect(random, 0.6, item) + effect(random, 0.4, site) + taste
    logit += 0.3 * (3 - np.log(price)) - 0.4 * np.log(slot) - 0.6 * (user > rows // 20)
    texts = {"user": user, "item": item, "site": site}
    return {name: np.char.add(name[0], ids.astype(str)) for name, ids in texts.items()} | {
        "price": price,
        "slot": slot,
    }, logit


def drift(random: np.random.Generator) -> tuple[Columns, np.ndarray]:
    """Campaigns come and go, and what a site is worth wanders. The test rows are the latest."""
    rows = 60_000
    time = np.sort(random.random(rows))
    day = (time * 30).astype(int)
    campaign, site = day * 6 + zipf(random, 60, rows, 0.5), zipf(random, 80, rows)
    score, age = random.normal(0, 1, rows), random.integers(18, 80, rows)
    walk = random.normal(0, 0.12, (30, 80)).cumsum(0)[day, site]
    logit = -1.5 + effect(random, 0.6, campaign) + effect(random, 0.5, site) + walk
    logit += (0.9 - 0.5 * time) * score + 0.4 * np.sin(age / 9)
    return {
        "time": 1_700_000_000 + (time * 30 * 86_400).astype(int),
        "campaign": np.char.add("c", campaign.astype(str)),
        "site": np.char.add("s", site.astype(str)),
        "score": score.round(3),
        "age": age,
    }, logit


def rules(random: np.random.Generator, rows: int) -> tuple[Columns, np.ndarray]:
    """Thresholds on a few of many numbers, which suits trees."""
    numbers = random.normal(0, 1, (rows, 20))
    numbers[:, ::3] = np.exp(numbers[:, ::3])
    plan = zipf(random, 6, rows)
    logit = effect(random, 0.4, plan) + 0.5 * numbers[:, 1]
    for _ in range(14):
        fires = np.ones(rows, bool)
        for column in random.choice(10, random.integers(1, 4), replace=False):
            fires &= (numbers[:, column] > np.quantile(numbers[:, column], random.uniform(0.2, 0.8))) ^ (
                column % 2 == 0
            )
        logit += random.normal(0, 1.2) * fires
    columns = {f"x{k}": numbers[:, k].round(3) for k in range(20)}
    return columns | {"plan": np.char.add("p", plan.astype(str))}, logit - logit.mean() - 1


class Shape(NamedTuple):
    make: Callable[[np.random.Generator], tuple[Columns, np.ndarray]]
    ids: tuple[str, ...] = ()
    test_share: float = 0.2


MADE_UP = {
    "all-ids": Shape(all_ids, ("clerk", "part", "branch", "region", "grade", "vendor")),
    "high-cardinality": Shape(lambda random: visits(random, 120_000)),
    "drift": Shape(drift),
    "rules": Shape(lambda random: rules(random, 25_000)),
    "tiny": Shape(lambda random: rules(random, 10_000), test_share=0.9),
    "huge": Shape(lambda random: visits(random, 2_200_000), test_share=0.1),
}


def made_up(name: str) -> QualitySet:
    shape, folder = MADE_UP[name], DATA / "quality" / name
    if not (folder / "test.csv").exists():
        random = np.random.default_rng(list(MADE_UP).index(name))
        columns, logit = shape.make(random)
        log = pd.DataFrame(columns).assign(y=(random.random(len(logit)) < 1 / (1 + np.exp(-logit))).astype(int))
        cut = round(len(log) * (1 - shape.test_share))
        folder.mkdir(parents=True, exist_ok=True)
        log[:cut].to_csv(folder / "train.csv", index=False)
        log[cut:].to_csv(folder / "test.csv", index=False)
    return QualitySet(name, folder, "y", "1", list(shape.ids))


def public() -> list[QualitySet]:
    """Those that the folder in SPARROW_TEST_DATA has."""
    root = os.environ.get("SPARROW_TEST_DATA")
    found = (QualitySet(name, Path(root, name), *facts) for name, facts in PUBLIC.items()) if root else ()
    return [one for one in found if (one.folder / "test.csv").exists()]
