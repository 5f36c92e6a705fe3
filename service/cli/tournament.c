#include "cli/documents.h"
#include "cli/schedule.h"
#include "cli/standings.h"

#include <stdlib.h>

enum { MOST_SHARDS = 1000000 };

static bool read_shard(const char *text, TournamentOptions *options, Error *error) {
    const char *slash = strchr(text, '/');
    char *first = strndup(text, strcspn(text, "/"));
    int64_t shard = 0, count = 0;
    bool ok = slash && options_integer(slash + 1, "N", 1, MOST_SHARDS, &count, error) &&
              options_integer(first, "I", 1, count, &shard, error);
    free(first);
    options->shard = (int32_t)shard;
    options->shard_count = (int32_t)count;
    return ok || error_set(error, ERROR_INVALID,
                           "--shard is I/N, with I from 1 to N and N at most %d, such as 2/8; not \"%.64s\"",
                           MOST_SHARDS, text);
}

static int show(const Invocation *invocation, Store *store, const Schedule *schedule) {
    return cli_show_standings(invocation, store, schedule_label(schedule));
}

static int run(const Invocation *invocation) {
    const char *bots = option_text(invocation, "--bots");
    TournamentOptions options = {.programs = cli_programs()};
    Error error;
    if (!(strchr(bots, ',') || option_given(invocation, "--against") || option_given(invocation, "--vary") ||
          error_set(&error, ERROR_INVALID, "--bots needs two or more; list one twice to have it play itself")) ||
        !read_shard(option_text(invocation, "--shard"), &options, &error))
        return cli_misuse(invocation->subcommand, &error);
    Entries entries = {cli_bots(bots, &options.programs)};
    for (const char *variation; (variation = option_repeat(invocation, "--vary", entries.variations.count));)
        VEC_PUSH(&entries.variations, variation);
    return cli_play_schedule(invocation, entries, options, show);
}

const Subcommand tournament_subcommand = {
    .name = "tournament",
    .summary = "Play every pairing of some bots from both sides, and show the standings",
    .details =
        "Rules, a map or a bot is a name or a file. Run again, it plays only what is missing.\n" CLI_PROGRAM_DETAILS,
    .options =
        (const Option[]){{"--bots", "A,B,C", "The bots; one that is listed twice plays itself too", .required = true},
                         {"--against", "A,B", "Each of the bots plays these, and not one another"},
                         {"--vary", "BOT.PARAMETER=1,2", "That bot enters once for each value", .repeats = true},
                         SCHEDULE_OPTIONS,
                         {"--shard", "I/N", "Play only the I-th of N equal parts", "1/1"},
                         {0}},
    .takes_json = true,
    .run = run,
};
