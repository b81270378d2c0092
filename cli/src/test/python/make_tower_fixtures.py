"""Writes what TwoTowersTest expects: a log of events, and the weights of two towers before and after 20 steps.

A batch is the whole log, so that the order of its examples plays no part.
Run it with: bench/python cli/src/test/python/make_tower_fixtures.py
"""

import copy
import math
import random

import torch
from make_parity_fixtures import DIM, FOLDER, STEPS, RowOptimizer
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

TARGET = FOLDER.with_name("towers")
ITEMS = 9
USERS = 11
HISTORY = 6
NEGATIVES = 2
HIDDEN = 7
TEMPERATURE = 0.2
SEED = 1
RECENCIES = [(0.4, 4), (0.75, HISTORY), (0.95, HISTORY)]
# The optimizers of the table and of the dense weights, with their rates.
CASES = {"sgd": ("sgd", 0.05, "sgd", 0.02), "adam": ("adagrad", 0.03, "adam", 0.002)}
# XXH3 of "events".
EVENTS_KEY = 0x61F51DDBC751E8AF
MASK = 2**64 - 1


def mix(key: int, index: int) -> int:
    z = (key + (index + 1) * 0x9E3779B97F4A7C15) & MASK
    z = ((z ^ z >> 30) * 0xBF58476D1CE4E5B9) & MASK
    z = ((z ^ z >> 27) * 0x94D049BB133111EB) & MASK
    return z ^ z >> 31


class Towers(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        width = len(RECENCIES) * DIM
        self.tables = nn.ModuleDict({"item": nn.Embedding(ITEMS, DIM)})
        nn.init.uniform_(self.tables["item"].weight, -0.5, 0.5)
        self.user = nn.Module()
        self.user.gate = nn.Parameter(torch.rand(width))
        self.user.linear = nn.Linear(width, DIM)
        self.user.hidden = nn.ModuleList([nn.Linear(width, HIDDEN)])
        self.user.output = nn.Linear(HIDDEN, DIM, bias=False)

    def forward(self, weights: Tensor, candidates: Tensor) -> Tensor:
        """`weights` has, for each example and recency, the weight of each item."""
        sums = (weights @ self.tables["item"].weight).flatten(1)
        user = (sums * self.user.gate).view(-1, len(RECENCIES), DIM).sum(1) + self.user.linear(sums)
        user = user + self.user.output(self.user.hidden[0](sums).relu())
        items = self.tables["item"](candidates)
        return functional.layer_norm(user, (DIM,)) @ functional.layer_norm(items, (DIM,)).T / (DIM * TEMPERATURE)


def make_histories() -> list[list[int]]:
    """Item i has ITEMS - i users, so its number is its rank. Some come back, at once or later."""
    chance = random.Random(3)
    histories = [[] for _ in range(USERS)]
    for item in range(ITEMS):
        for user in chance.sample(range(USERS), ITEMS - item):
            histories[user].extend([item] * chance.choice([1, 1, 2, 3]))
    return [chance.sample(history, len(history)) for history in histories]


def make_examples(histories: list[list[int]]) -> tuple[Tensor, Tensor]:
    weights, items = [], []
    for events in histories:
        history = [item for at, item in enumerate(events) if at == 0 or item != events[at - 1]]
        for at, item in enumerate(history):
            if item not in history[:at]:
                items.append(item)
                weights.append(torch.zeros(len(RECENCIES), ITEMS))
                for place, (decay, length) in enumerate(RECENCIES):
                    latest = history[:at][::-1][:length]
                    for back, earlier in enumerate(latest):
                        weights[-1][place, earlier] += decay**back / math.hypot(*(decay**n for n in range(len(latest))))
    return torch.stack(weights), torch.tensor(items)


def train(model: Towers, case: tuple, weights: Tensor, items: Tensor) -> Tensor:
    rows = RowOptimizer(case[0], case[1], model.tables["item"].weight)
    dense = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam}[case[2]](model.user.parameters(), case[3])
    corrections = (items.bincount() / len(items) + NEGATIVES / ITEMS).log()
    losses = []
    for epoch in range(STEPS):
        key = mix(mix(EVENTS_KEY, SEED), epoch)
        drawn = [mix(mix(key, place), n) * ITEMS >> 64 for place in range(len(items)) for n in range(NEGATIVES)]
        candidates = torch.cat([items, torch.tensor(drawn)])
        hits = (items[:, None] == candidates).fill_diagonal_(False)
        scores = (model(weights, candidates) - corrections[candidates]).masked_fill(hits, -math.inf)
        losses.append(functional.cross_entropy(scores, torch.arange(len(items))))
        model.zero_grad()
        losses[-1].backward()
        dense.step()
        rows.step(list(range(ITEMS)), epoch + 1, 1, 0)
    return torch.stack(losses).detach()


def settings(case: tuple) -> str:
    return f"""data {{ user = user, item = item, time = time }}
tables.item {{ ids = identity, rows = {ITEMS}, dim = {DIM}, optimizer = {case[0]}, learning-rate = {case[1]} }}
model {{ history = {HISTORY}, negatives = {NEGATIVES}, temperature = {TEMPERATURE}, top = [{HIDDEN}], dropout = 0 }}
model {{ optimizer = {case[2]}, learning-rate = {case[3]} }}
train {{ batch-size = 64, epochs = {STEPS}, holdout = 0, seed = {SEED} }}
"""


def main() -> None:
    TARGET.mkdir(exist_ok=True)
    histories = make_histories()
    lines = [f"u{user},{item},{time}" for user, events in enumerate(histories) for time, item in enumerate(events)]
    random.Random(4).shuffle(lines)
    (TARGET / "events.csv").write_text("\n".join(["user,item,time", *lines]) + "\n")
    torch.manual_seed(7)
    first = Towers()
    save_file(first.state_dict(), TARGET / "first.safetensors")
    for name, case in CASES.items():
        model = copy.deepcopy(first)
        losses = train(model, case, *make_examples(histories))
        (TARGET / f"{name}.conf").write_text(settings(case))
        save_file(model.state_dict() | {"losses": losses}, TARGET / f"{name}.safetensors")


if __name__ == "__main__":
    main()
