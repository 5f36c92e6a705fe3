/* What `tournament` and `compare` share: the flags that make a schedule, and playing it. */
#pragma once

#include "base/workers.h"
#include "cli/bots.h"
#include "cli/database.h"
#include "tournament/tournament.h"

// clang-format off
#define SCHEDULE_OPTIONS \
    {"--setup", "FILE", "A setup for every match, which the other flags override"}, \
    {"--rules", "RULES", "The rules (default: those that a bot names, or skirmish)"}, \
    {"--maps", "M,N", "The maps (default: duel)"}, \
    {"--teams", "1,2,1,2", "A team for each seat. There are two, and one bot plays all the seats of each"}, \
    {"--seeds", "LIST", "Numbers and ranges, such as 1-100,777 (default: 1-10)"}, \
    {"--ticks", "N", "End a match as a draw after so many ticks", .low = 1, .high = LIMIT_MATCH_TICKS}, \
    {"--label", "LABEL", "A label for the matches (default: made from the bots and the setup)"}, \
    {"--jobs", "N", "Matches played at once (default: one for each core)", .low = 1, .high = MOST_WORKERS}
// clang-format on

typedef int CliShowResults(const Invocation *invocation, Store *store, const Schedule *schedule);

/* Reads those flags and --against, plays what the database lacks, and gives the exit status of `show`. It takes the
 * entries, of which the caller fills in the bots; they are NULL if it has printed why. Of `options` it needs the shard,
 * and takes the programs. */
int cli_play_schedule(const Invocation *invocation, Entries entries, TournamentOptions options, CliShowResults *show);
