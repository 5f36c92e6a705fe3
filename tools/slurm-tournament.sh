#!/bin/sh
# Usage: slurm-tournament.sh FOLDER SHARDS TOURNAMENT_FLAG...
#
# Submits a job array in which each task plays one shard into FOLDER/shard-I.db, and a job that then
# imports them all into FOLDER/merged.db. Prints the two jobs' ids. docs/tournaments.md has the rest.
#
# DEBRIEF is the program, by default the one on the PATH. CPUS and MERGE_CPUS are the cores for a
# task and for the import.
# sbatch reads its own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT.
set -eu

fail() {
    echo "slurm-tournament.sh: $2" >&2
    exit "$1"
}

# A requeued task finds its database as it left it. The lock holds back a second submission's task.
play() {
    shard=$1/shard-$SLURM_ARRAY_TASK_ID
    part=$SLURM_ARRAY_TASK_ID/$2
    shift 2
    exec flock "$shard.lock" "$DEBRIEF" tournament --db "$shard.db" --shard "$part" --jobs "$CPUS" "$@"
}

# Imports check their files side by side, and take turns to write.
merge() {
    printf '%s\0' "$1"/shard-*.db | xargs -0 -n 1 -P "$MERGE_CPUS" "$DEBRIEF" import --db "$1/merged.db"
    "$DEBRIEF" standings --db "$1/merged.db" >"$1/standings.txt"
}

# With other flags a match could fall to another shard, and so be played and counted twice.
claim_folder() {
    flags=$(printf '%s\n' "$@")
    [ -e "$folder/flags" ] || printf '%s\n' "$flags" >"$folder/flags"
    [ "$flags" = "$(cat "$folder/flags")" ] || fail 1 "$folder holds a tournament with other flags; give a new folder"
}

submit() {
    [ $# -ge 3 ] || fail 2 "give FOLDER SHARDS TOURNAMENT_FLAG..., such as: results 16 --bots macro,rush --seeds 1-1000"
    case $2 in '' | 0* | *[!0-9]*) fail 2 "SHARDS must be a whole number from 1, not '$2'" ;; esac
    program=$(command -v "${DEBRIEF:-debrief}") || fail 1 "put debrief on the PATH, or set DEBRIEF to its path"
    DEBRIEF=$(realpath "$program") CPUS=${CPUS:-1} MERGE_CPUS=${MERGE_CPUS:-1}
    export DEBRIEF CPUS MERGE_CPUS
    mkdir -p -- "$1"
    folder=$(realpath -- "$1") shards=$2
    shift 2
    claim_folder "$shards" "$@"
    logs=$(printf '%s\n' "$folder" | sed 's/%/%%/g')

    array=$(sbatch --parsable --job-name=debrief-play --array="1-$shards" --cpus-per-task="$CPUS" --requeue \
        --export=ALL --open-mode=append --output="$logs/shard-%a.log" "$0" --play "$folder" "$shards" "$@")
    last=$(sbatch --parsable --job-name=debrief-merge --dependency="afterok:${array%;*}" --kill-on-invalid-dep=yes \
        --cpus-per-task="$MERGE_CPUS" --requeue --export=ALL --open-mode=append --output="$logs/merge.log" \
        "$0" --merge "$folder")
    echo "${array%;*} ${last%;*}"
}

case ${1-} in
--play) shift && play "$@" ;;
--merge) shift && merge "$@" ;;
*) submit "$@" ;;
esac
