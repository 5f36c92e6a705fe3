#!/bin/sh
# Usage: golden.sh check|write COMMAND...
#
# Plays the golden matches with COMMAND, and holds its hashes against the pinned ones. `write` pins
# them, unless that would change a pinned match under the same engine number.
set -eu
mode=$1
shift
folder=${GOLDEN:-tests/fixtures/golden}
pinned=$folder/hashes.txt
played=$(mktemp)
trap 'rm -f "$played"' EXIT
"$@" "$folder"/*.json >"$played"

refuse() {
    diff "$pinned" "$played" >&2 || true
    printf '%s\n' "$@" >&2
    exit 1
}

if [ -f "$pinned" ] && [ "$(sed -n '1s/engine //p' "$played")" -le "$(sed -n '1s/engine //p' "$pinned")" ] &&
    grep -qvxFf "$played" "$pinned"; then
    refuse "The same inputs now give another result, with: $*" \
        "If that is meant, raise ENGINE_NUMBER in sim/include/debrief/game.h and run \`make golden\`."
fi
[ "$mode" = check ] || cat "$played" >"$pinned"
cmp -s "$pinned" "$played" || refuse "The pinned hashes are out of date. Run \`make golden\`."
echo "golden matches agree: $*"
