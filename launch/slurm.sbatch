#!/usr/bin/env bash
# One node on each host of the allocation, and the run on the first.
# Usage: SPARROW=/shared/sparrow/bin/sparrow sbatch --nodes 8 launch/slurm.sbatch FILE... --label COLUMN --out /shared/model
#SBATCH --job-name=sparrow
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --no-kill
#SBATCH --requeue
#SBATCH --signal=B:TERM@120
set -euo pipefail
: "${SPARROW:?Set it to the sparrow command, at a path that all hosts have}"
mapfile -t hosts < <(scontrol show hostnames "$SLURM_JOB_NODELIST")
seeds=$(printf '%s:2551,' "${hosts[@]}")
options=(--seed-nodes "${seeds%,}" --set cluster.join-timeout=3m)

# A step for each host, so that losing one ends no other. They end with the job.
for host in "${hosts[@]}"; do
  srun --nodes=1 --ntasks=1 --nodelist="$host" "$SPARROW" node --host "$host" --port 2551 "${options[@]}" &
done

# Two minutes before the time limit, the run gets the signal, and saves a checkpoint.
exec "$SPARROW" train --resume --host "${hosts[0]}" "${options[@]}" "$@"
