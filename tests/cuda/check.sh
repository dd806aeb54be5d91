#!/bin/sh
# check.sh WARPWATT PROGRAM.MODEL: on that model the program passes its own checks, and its trace replays whole.
set -eu
warpwatt=$1 program=$2
trap 'rm -f "$program".db* "$program.wwt"' EXIT

if "$warpwatt" trace "$program" --model "${program##*.}" -o "$program.wwt" > "$program.log" 2>&1 &&
    "$warpwatt" run "$program.wwt" --db "$program.db" --threads 1 >> "$program.log" 2>&1 &&
    "$warpwatt" query 'SELECT status FROM run_summary' --db "$program.db" | grep -q complete; then
    echo "cuda: ${program##*/} passes"
else
    cat "$program.log" >&2
    echo "cuda: ${program##*/} fails" >&2
    exit 1
fi
