#include "ask/eval.h"

#include "base/json_edit.h"
#include "cli/request.h"
#include "cli/table.h"

static bool read_value(Reading *reading) {
    const Invocation *invocation = reading->invocation;
    int64_t match = cli_id(invocation, 0, "MATCH");
    cJSON *json = cJSON_CreateObject();
    json_put(json, "expression", cJSON_CreateString(invocation->positionals.items[1]));
    request_add_flags(json, invocation,
                      REQUEST_FLAGS("--tick", "--player", "--unit", "--fog", "--from", "--to", "--every"));
    bool ok = eval_write(reading->db, match, &(EvalRequest){json, .warnings = &reading->warnings}, reading->writer,
                         reading->error);
    cJSON_Delete(json);
    return request_blame_flag(invocation, ok, reading->error);
}

static void print_series(const cJSON *series) {
    TextTable table = text_table_start("tick|value");
    Text scratch = {0};
    const cJSON *point;
    cJSON_ArrayForEach (point, series) {
        text_table_format(&table, "%d", point->child->valueint);
        text_table_add(&table, cJSON_IsNull(point->child->next) ? NULL : cli_value(point->child->next, &scratch));
    }
    text_table_finish(&table, stdout);
    text_free(&scratch);
}

static void print(const cJSON *reply) {
    if (json_get(reply, "series")) {
        print_series(json_get(reply, "series"));
        return;
    }
    Text scratch = {0};
    const cJSON *part, *parts = json_get(reply, "parts");
    text_print_escaped(stdout, cli_value(cJSON_GetObjectItemCaseSensitive(reply, "value"), &scratch));
    putchar('\n');
    if (cJSON_GetArraySize(parts) > 1 ||
        (parts->child && !cJSON_Compare(json_get(parts->child, "value"), json_get(reply, "value"), true)))
        cJSON_ArrayForEach (part, parts) {
            fputs("  ", stdout);
            text_print_escaped(stdout, json_get(part, "text")->valuestring);
            fputs(" = ", stdout);
            text_print_escaped(stdout, cli_value(cJSON_GetObjectItemCaseSensitive(part, "value"), &scratch));
            putchar('\n');
        }
    text_free(&scratch);
}

static int run(const Invocation *invocation) {
    return cli_read(invocation, read_value, print);
}

const Subcommand eval_subcommand = {
    .name = "eval",
    .usage = "MATCH EXPR",
    .summary = "Work out an expression at a tick, with its parts, or over many ticks",
    .details = "It is in the language of rules and bots: see `debrief show vocabulary`. For example:\n"
               "  debrief eval 1 'affordable(barracks)' --tick 500 --player 2\n"
               "  debrief eval 1 'gap(target)' --unit 7 --from 100 --to 200 --every 10",
    .options =
        (const Option[]){{"--tick", "T", "The tick (default: the latest)", .high = LIMIT_MATCH_TICKS},
                         {"--player", "P", "Whose units, bank and enemies are meant (default: the unit's, or 1)",
                          .low = 1, .high = LIMIT_PLAYERS},
                         {"--unit", "U", "The unit that is `self`", .low = 1, .high = INT32_MAX},
                         {"--fog", NULL, "See only what the player sees"},
                         {"--from", "T", "The first tick of a series (default: 0)", .high = LIMIT_MATCH_TICKS},
                         {"--to", "T", "Its last tick (default: the latest)", .high = LIMIT_MATCH_TICKS},
                         {"--every", "N", "Ticks between its points (default: 1)", .low = 1, .high = LIMIT_MATCH_TICKS},
                         {0}},
    .takes_json = true,
    .min_positionals = 2,
    .max_positionals = 2,
    .run = run,
};
