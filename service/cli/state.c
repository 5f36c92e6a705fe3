#include "base/json_edit.h"
#include "cli/database.h"
#include "debrief/limits.h"
#include "replay/matches.h"
#include "replay/state_view.h"

static bool read_state(Reading *reading) {
    StateView view = {.match = cli_id(reading->invocation, 0, "MATCH"), .shows_memory = true};
    int32_t player = (int32_t)option_int(reading->invocation, "--player", 0);
    int32_t tick = (int32_t)option_int(reading->invocation, "--tick", -1);
    view.viewer = player;
    return match_exists(reading->db, view.match, reading->error) &&
           state_view_fog(reading->db, view.match, player, &view.fog_of, reading->error) &&
           state_write_recorded(reading->db, &view, tick, reading->writer, reading->error);
}

static void print(const cJSON *state) {
    Text stack = {0}, scratch = {0};
    printf("tick %d, hash %s\n\n", json_get(state, "tick")->valueint, cli_cell(state, "hash", &scratch));
    cJSON *row;
    cJSON_ArrayForEach (row, json_get(state, "players"))
        json_put(row, "player", cJSON_Duplicate(json_get(row, "id"), false));
    cli_print_table(json_get(state, "players"), "player|bank|upgrades|memory");
    putchar('\n');
    cJSON_ArrayForEach (row, json_get(state, "units")) {
        text_truncate(&stack, 0);
        const cJSON *frame;
        cJSON_ArrayForEach (frame, json_get(row, "stack"))
            text_format(&stack, "%s%s", stack.length ? " > " : "", cli_cell(frame, "action", &scratch));
        json_put(row, "stack", cJSON_CreateString(text_string(&stack)));
    }
    cli_print_table(json_get(state, "units"), "id|type|player|x|y|hp|amount|activity|blob|stack");
    text_free(&stack);
    text_free(&scratch);
}

static int run(const Invocation *invocation) {
    return cli_read(invocation, read_state, print);
}

const Subcommand state_subcommand = {
    .name = "state",
    .usage = "MATCH",
    .summary = "Show a match as it stood at some tick",
    .options = (const Option[]){{"--tick", "T", "The tick (default: the latest)", .high = LIMIT_MATCH_TICKS},
                                {"--player", "P", "As this player sees it", .low = 1, .high = LIMIT_PLAYERS},
                                {0}},
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = 1,
    .run = run,
};
