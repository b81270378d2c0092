#!/usr/bin/env python3
"""Scores items for a user, and prints them with the best first: rank.py URL USER ITEM..."""

import json
import os
import sys
import urllib.error
import urllib.request


def score(url: str, user: str, items: list[str]) -> list[float]:
    body = {"context": {"user": user}, "instances": [{"item": item} for item in items]}
    request = urllib.request.Request(f"{url}/v1/models/model:predict", json.dumps(body).encode())
    request.add_header("Content-Type", "application/json")
    if token := os.environ.get("SPARROW_SERVE_TOKEN"):
        request.add_header("Authorization", f"Bearer {token}")
    with urllib.request.urlopen(request, timeout=10) as reply:
        return json.load(reply)["predictions"]


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    url, user, *items = sys.argv[1:]
    try:
        scores = score(url, user, items)
    except urllib.error.HTTPError as refusal:
        # After 429 or 503, a service would try again or fall back on another order.
        sys.exit(f"Status {refusal.code}: {json.load(refusal)['error']}")
    for chance, item in sorted(zip(scores, items, strict=True), reverse=True):
        print(item, chance)


if __name__ == "__main__":
    main()
