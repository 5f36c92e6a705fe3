#include "replay/matches.h"

#include "base/json_edit.h"
#include "cli/database.h"

static bool read_matches(Reading *reading) {
    MatchFilter filter = {.limit = INT64_MAX,
                          .status = option_text(reading->invocation, "--status"),
                          .label = option_text(reading->invocation, "--label")};
    matches_write(reading->db, &filter, reading->writer);
    return true;
}

static void print(const cJSON *reply) {
    Text seats = {0}, scratch = {0};
    cJSON *match;
    cJSON_ArrayForEach (match, json_get(reply, "matches")) {
        text_truncate(&seats, 0);
        const cJSON *player;
        cJSON_ArrayForEach (player, json_get(match, "players"))
            text_format(&seats, "%s%s", seats.length ? ", " : "",
                        json_get(player, "bot") ? cli_cell(player, "bot", &scratch) : "remote");
        json_put(match, "players", cJSON_CreateString(text_string(&seats)));
    }
    cli_print_table(json_get(reply, "matches"), "id|name|label|rules|map|players|seed|status|tick|winner");
    text_free(&seats);
    text_free(&scratch);
}

static int run(const Invocation *invocation) {
    return cli_read(invocation, read_matches, print);
}

const Subcommand matches_subcommand = {
    .name = "matches",
    .summary = "List the recorded matches",
    .options = (const Option[]){{"--status", "running|paused|finished", "Only those with this status"},
                                {"--label", "LABEL", "Only those with this label"},
                                {0}},
    .takes_json = true,
    .run = run,
};
