# shellcheck shell=bash
# Keeps nodes running while one training run lasts. The scripts that source this file define run_on HOST COMMAND...
: "${sparrow:?}"
# shellcheck disable=SC2034 # The scripts that source this file use it.
port=${SPARROW_PORT:-2551}
read -r -a shared <<<"${SPARROW_NODE_OPTS:-}"

# keep_node HOST PORT SEEDS: starts the node again whenever it is killed, or its host drops out.
keep_node() {
  local status
  while kill -0 $$ 2>/dev/null; do
    status=0
    run_on "$1" "$sparrow" node --attached --host "$1" --port "$2" --seed-nodes "$3" ${shared[@]+"${shared[@]}"} <&8 || status=$?
    if [ "$status" -le 128 ] || [ -e "$work/over" ]; then
      return
    fi
    sleep 1
  done
}

# train_on HOST:PORT,... TRAIN_ARGUMENT...
train_on() {
  local seeds=$1 node run status=0
  shift
  work=$(mktemp -d)
  mkfifo "$work/lifeline"
  # The nodes read this pipe, and end when it closes, however this script ends.
  # shellcheck disable=SC2094
  exec 9<>"$work/lifeline" 8<"$work/lifeline"
  # In process groups of their own, they get no signal but the one that this script passes to the run.
  set -m
  for node in ${seeds//,/ }; do
    keep_node "${node%:*}" "${node##*:}" "$seeds" 9>&- &
  done
  "$sparrow" train --seed-nodes "$seeds" ${shared[@]+"${shared[@]}"} "$@" 8<&- 9>&- &
  run=$!
  set +m
  trap 'kill -TERM "$run" 2>/dev/null || true' INT TERM HUP
  while kill -0 "$run" 2>/dev/null; do
    wait "$run" || true
  done
  wait "$run" || status=$?
  touch "$work/over"
  exec 9>&-
  wait
  rm -r "$work"
  return "$status"
}
