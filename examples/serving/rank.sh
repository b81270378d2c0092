#!/usr/bin/env bash
# Scores items for a user, and prints the server's reply: rank.sh URL USER ITEM...
# The ids go into the JSON as they are, so they must hold no quote or backslash.
set -euo pipefail
url=$1
user=$2
instances=$(printf '{"item": "%s"},' "${@:3}")

# The header comes through a pipe, since other users can see a command's arguments.
curl --silent --show-error --fail-with-body "$url/v1/models/model:predict" \
  --header @<([ -z "${SPARROW_SERVE_TOKEN:-}" ] || echo "Authorization: Bearer $SPARROW_SERVE_TOKEN") \
  --data "{\"context\": {\"user\": \"$user\"}, \"instances\": [${instances%,}]}"
