#!/bin/sh
# Usage: slurm-tournament.sh FOLDER SHARDS TOURNAMENT_FLAG...
#
# Submits a job array in which each task plays one shard into FOLDER/shard-I.db, and a job that then
# imports them all into FOLDER/merged.db. Prints the two jobs' ids. docs/tournaments.md has the rest.
#
# DEBRIEF is the program, by default the one on the PATH. CPUS and MERGE_CPUS are the cores for a
# task and for the import. SAVE_SECONDS is the least time between two saves of a job's work to FOLDER.
# sbatch reads its own variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT.
set -eu

fail() {
    echo "slurm-tournament.sh: $2" >&2
    exit "$1"
}

# A database in use needs a local disk, so only whole copies, with no WAL, go to the shared folder.
save() {
    [ -e "$scratch/work.db" ] || return 0
    "$DEBRIEF" export --all --db "$scratch/work.db" --force -o "$scratch/copy.db" &&
        cp "$scratch/copy.db" "$kept.part" && sync "$kept.part" && mv "$kept.part" "$kept"
}

# It waits at least nine times as long as the last save took.
keep_saving() {
    took=0
    while ! timeout $((took * 9 > SAVE_SECONDS ? took * 9 : SAVE_SECONDS)) tail -s 0.1 --pid="$1" -f /dev/null; do
        took=$(date +%s)
        save || true
        took=$(($(date +%s) - took))
    done
}

# on_node KEPT FUNCTION ARGUMENT...: runs the function on $scratch/work.db, which starts as KEPT and is saved to it.
# The lock holds back a second submission's job. Slurm sends SIGTERM to all of a job, some time before SIGKILL.
on_node() {
    kept=$1
    shift
    exec 9>"${kept%.db}.lock"
    flock 9
    scratch=$(mktemp -d --tmpdir debrief-XXXXXX)
    trap 'rm -rf "$scratch"' EXIT
    [ ! -e "$kept" ] || cp "$kept" "$scratch/work.db"
    trap 'save; exit 143' TERM
    "$@" &
    keep_saving $!
    wait $! && status=0 || status=$?
    save
    [ "$status" = 0 ] || exit "$status"
}

play() {
    part=$SLURM_ARRAY_TASK_ID/$1
    shift
    exec "$DEBRIEF" tournament --db "$scratch/work.db" --shard "$part" --jobs "$CPUS" "$@"
}

# Imports check their files side by side, and take turns to write.
merge() {
    printf '%s\0' "$1"/shard-*.db | xargs -0 -n 1 -P "$MERGE_CPUS" "$DEBRIEF" import --db "$scratch/work.db"
}

# With other flags a match could fall to another shard, and so be played and counted twice.
check_flags() {
    [ ! -e "$folder/flags" ] || [ "$flags" = "$(cat "$folder/flags")" ] ||
        fail 1 "$folder holds a tournament with other flags; give a new folder"
}

submit() {
    [ $# -ge 3 ] || fail 2 "give FOLDER SHARDS TOURNAMENT_FLAG..., such as: results 16 --bots macro,rush --seeds 1-1000"
    case $2 in '' | 0* | *[!0-9]*) fail 2 "SHARDS must be a whole number from 1, not '$2'" ;; esac
    program=$(command -v "${DEBRIEF:-debrief}") || fail 1 "put debrief on the PATH, or set DEBRIEF to its path"
    DEBRIEF=$(realpath "$program") CPUS=${CPUS:-1} MERGE_CPUS=${MERGE_CPUS:-1} SAVE_SECONDS=${SAVE_SECONDS:-60}
    case $SAVE_SECONDS in 0* | *[!0-9]*) fail 2 "SAVE_SECONDS must be a whole number from 1, not '$SAVE_SECONDS'" ;; esac
    export DEBRIEF CPUS MERGE_CPUS SAVE_SECONDS
    mkdir -p -- "$1"
    folder=$(realpath -- "$1") shards=$2
    shift 2
    flags=$(printf '%s\n' "$shards" "$@")
    exec 9>"$folder/flags.lock"
    flock 9
    check_flags
    logs=$(printf '%s\n' "$folder" | sed 's/%/%%/g')

    array=$(sbatch --parsable --job-name=debrief-play --array="1-$shards" --cpus-per-task="$CPUS" --requeue \
        --export=ALL --open-mode=append --output="$logs/shard-%a.log" "$0" --play "$folder" "$shards" "$@")
    printf '%s\n' "$flags" >"$folder/flags"
    last=$(sbatch --parsable --job-name=debrief-merge --dependency="afterok:${array%;*}" --kill-on-invalid-dep=yes \
        --cpus-per-task="$MERGE_CPUS" --requeue --export=ALL --open-mode=append --output="$logs/merge.log" \
        "$0" --merge "$folder")
    echo "${array%;*} ${last%;*}"
}

case ${1-} in
--play)
    folder=$2
    shift 2
    on_node "$folder/shard-$SLURM_ARRAY_TASK_ID.db" play "$@"
    ;;
--merge)
    on_node "$2/merged.db" merge "$2"
    "$DEBRIEF" standings --db "$scratch/work.db" >"$2/standings.txt"
    ;;
*) submit "$@" ;;
esac
