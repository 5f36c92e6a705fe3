#!/bin/sh
# A walk through the API with curl. Usage: walk.sh [URL]
# If the service needs a token, put the owner's in DEBRIEF_TOKEN.
set -eu
url=${1:-http://127.0.0.1:8080}

# api METHOD PATH [BODY]. The token goes by standard input, where `ps` cannot see it.
api() {
    echo "${DEBRIEF_TOKEN:+Authorization: Bearer $DEBRIEF_TOKEN}" |
        curl -sS --fail-with-body -H @- -X "$1" "$url/api/v1$2" ${3:+-d "$3"}
}

say() {
    printf '\n# %s\n' "$1"
}

say "Stage a match: a base (1), a worker (2) and a patch of minerals (3)"
reply=$(api POST /matches '{"name": "walk", "seed": 1, "map": {"width": 16, "height": 16}, "players": [{}],
    "units": [{"type": "base", "player": 1, "x": 3.5, "y": 3.5}, {"type": "worker", "player": 1, "x": 6.5, "y": 3.5},
              {"type": "minerals", "x": 10.5, "y": 3.5, "amount": 10}]}')
echo "$reply"
id=$(echo "$reply" | sed 's/^{"id":\([0-9]*\).*/\1/')
match=/matches/$id

say "Order the worker to gather, with a note"
api POST "$match/commands" '{"player": 1, "action": "gather", "units": [2], "target": 3, "note": "we need minerals"}'

say "Step until it delivers its first load"
api POST "$match/step" '{"ticks": 1000, "until": {"view": "unit_events", "event": "deposited"}}'

say "Look back at tick 30"
api GET "$match/state?tick=30&fields=x,y,activity"

say "Ask why it did that"
api GET "$match/units/2/why?tick=30"

say "List its actions"
api GET "$match/events?view=action_spans&unit_id=2"

say "Stream the order's history as far as tick 1"
api GET "$match/stream?view=blob_events&to=1"

say "Ask in SQL"
api POST /sql '{"sql": "SELECT event, count(*) AS n FROM unit_events WHERE match_id = ? GROUP BY 1", "params": ['"$id"']}'

say "Fork it at tick 10, give another order, and compare"
fork=$(api POST "$match/fork" '{"tick": 10}' | sed 's/^{"id":\([0-9]*\).*/\1/')
api POST "/matches/$fork/step" '{"ticks": 5, "commands": [{"player": 1, "action": "stop", "units": [2]}]}'
api GET "$match/diff/$fork"

say "Check that the recording replays"
api POST "$match/verify"
