#!/bin/sh
# samples.sh WARPWATT: prints the cycles and energy of every sample on every built-in model of its machine.
set -eu
warpwatt=$1 folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# A point that fails, as tensor cores do on Pascal, is printed with no cycles.
sweep() {
    machine=$1
    shift
    models=$("$warpwatt" model list --format csv | awk -F, -v machine="$machine" '$2 == machine { print "--model", $1 }')
    "$warpwatt" sweep "$@" $models --db "$folder/samples.db" > /dev/null 2>&1 || [ $? = 1 ]
}

sweep nvidia $(dirname traces/*/*.cu)
sweep pulp traces/pulp-rows/trace.log
"$warpwatt" sweep traces/vortex-saxpy/run.log --model vortex-2.2 --db "$folder/samples.db" > /dev/null
"$warpwatt" query --db "$folder/samples.db" --format csv \
    "SELECT model, workload, cycles, round(energy_j * 1e9, 1) AS energy_nj FROM sweep_points ORDER BY 1, 2"
