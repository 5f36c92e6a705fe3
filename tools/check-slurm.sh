#!/bin/sh
# Usage: check-slurm.sh DEBRIEF
#
# Starts a one-node Slurm in a private folder, on loopback. Runs slurm-tournament.sh on it three times:
# undisturbed, with a task requeued midway, and with one killed midway. Each time the merged
# database must have the standings and the hashes of a local run.
set -eu

DEBRIEF=$(realpath "$1")
submit=$(realpath "$(dirname "$0")/slurm-tournament.sh")
work=$(mktemp -d)
SLURM_CONF=$work/slurm.conf PATH=$PATH:/usr/sbin
TMPDIR=$work/node SAVE_SECONDS=1
export DEBRIEF SLURM_CONF TMPDIR SAVE_SECONDS
mkdir "$TMPDIR"
host=$(hostname -s) user=$(id -un) port=$((20000 + $$ % 5000 * 2)) daemons=
set -- --bots idle,macro,rush --seeds 1-24

fail() {
    echo "FAILED: $*" >&2
    tail -n 5 "$work"/*.log "$work"/*/*.log >&2 || true
    exit 1
}

# wait_for WHAT COMMAND...
wait_for() {
    what=$1 deadline=$(($(date +%s) + 300))
    shift
    until "$@" 2>/dev/null; do
        [ "$(date +%s)" -lt "$deadline" ] || fail "gave up waiting for $what"
        sleep 0.1
    done
}

queue_is_empty() { jobs=$(squeue --noheader) && [ -z "$jobs" ]; }
node_is_idle() { [ "$(sinfo --noheader --format=%t)" = idle ]; }
count_matches() { sqlite3 -readonly "$1" 'SELECT count(*) FROM matches'; }
has_matches() { [ "$(count_matches "$1")" -ge 2 ]; }

# Jobs go first, since they would outlive the daemons.
clean_up() {
    if [ -n "${is_up-}" ] && scancel --user="$user"; then (wait_for 'the jobs to end' queue_is_empty) || true; fi
    for daemon in $daemons; do
        if kill "$daemon"; then wait "$daemon" || true; fi
    done
    rm -rf "$work"
}
trap clean_up EXIT
trap 'exit 1' HUP INT TERM

start() {
    "$@" >"$work/$1.log" 2>&1 &
    daemons="$! $daemons"
}

start_slurm() {
    # The daemons listen on the address that the host's name has.
    for address in $(getent ahostsv4 "$(hostname)" | cut -d' ' -f1); do
        case $address in 127.*) ;; *) fail "$(hostname) is $address, and must be a loopback address in /etc/hosts" ;; esac
    done
    [ -n "${address-}" ] || fail "$(hostname) must have a loopback address in /etc/hosts"
    chmod 711 "$work"
    (umask 077 && head -c 128 /dev/urandom >"$work/munge.key")
    cat >"$SLURM_CONF" <<END
ClusterName=debrief
SlurmctldHost=$host($address)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$work/munge.socket,cred_expire=10
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=$address CPUs=2
PartitionName=main Nodes=ALL Default=YES
END
    start munged --foreground --key-file="$work/munge.key" --socket="$work/munge.socket" \
        --pid-file="$work/munged.pid" --seed-file="$work/munged.seed"
    wait_for munged test -S "$work/munge.socket"
    start slurmctld -D
    start slurmd -D
    wait_for 'the node' node_is_idle
    is_up=yes
    listening=$(ss -Hltn "sport = :$port or sport = :$((port + 1))" | awk '{print $4}' | sort | xargs)
    [ "$listening" = "$address:$port $address:$((port + 1))" ] || fail "Slurm listens on $listening"
    echo "$(sinfo --version) listens on $listening"
}

results() {
    "$DEBRIEF" standings --db "$1" --json
    sqlite3 "$1" 'SELECT label, seed, a.bot_hash, b.bot_hash, tick, winner, hash FROM matches
        JOIN players a USING (match_id) JOIN players b USING (match_id)
        WHERE a.player = 1 AND b.player = 2 ORDER BY 1, 2, 3, 4'
}

compare() {
    wait_for 'the jobs' queue_is_empty
    [ -s "$work/$1/standings.txt" ] || fail "$1: the shards were not merged"
    [ -z "$(find "$work/$1" -name '*.db-*')" ] || fail "$1: a database was written in the shared folder"
    results "$work/$1/merged.db" | diff "$work/expected" - || fail "$1: the results differ from the local run's"
    echo "$1: $(count_matches "$work/$1/merged.db") matches, with the local run's standings and hashes"
}

# The task must have been cut short with some matches kept, and some still to play.
check_resumed() {
    grep '^played [1-9].* there already' "$work/$1/shard-1.log" || fail "$1: the task did not resume midway"
}

start_slurm
"$DEBRIEF" tournament --db "$work/local.db" "$@"
results "$work/local.db" >"$work/expected"
echo

! SBATCH_PARTITION=none "$submit" "$work/undisturbed" 5 "$@" 2>/dev/null || fail 'sbatch took a wrong partition'
MERGE_CPUS=2 "$submit" "$work/undisturbed" 3 "$@" >/dev/null
compare undisturbed
[ -z "$(ls "$TMPDIR")" ] || fail 'undisturbed: files are left on the node'

ids=$("$submit" "$work/requeued" 2 "$@")
wait_for 'the first matches' has_matches "$work/requeued/shard-1.db"
scontrol requeue "${ids% *}_1"
compare requeued
check_resumed requeued

ids=$("$submit" "$work/killed" 2 "$@")
wait_for 'the first matches' has_matches "$work/killed/shard-1.db"
scancel --full --signal=KILL "${ids% *}_1"
wait_for 'the jobs' queue_is_empty
[ ! -e "$work/killed/merged.db" ] || fail 'killed: the shards were merged although a task had failed'
"$submit" "$work/killed" 2 "$@" >/dev/null
compare killed
check_resumed killed
