#include "explain/why.h"

#include "cli/database.h"
#include "cli/prose.h"
#include "debrief/limits.h"
#include "explain/why_not.h"

enum { LABEL_COLUMNS = 29 };

static bool read_why(Reading *reading) {
    const Invocation *invocation = reading->invocation;
    int64_t match = cli_id(invocation, 0, "MATCH");
    WhyNotRequest request = {.unit = invocation->positionals.count > 1 ? cli_id(invocation, 1, "UNIT") : 0,
                             .player = (int32_t)option_int(invocation, "--player", 0),
                             .action = option_text(invocation, "--not"),
                             .type = option_text(invocation, "--type"),
                             .target = (int32_t)option_int(invocation, "--target", 0),
                             .tick = (int32_t)option_int(invocation, "--tick", -1),
                             .from = (int32_t)option_int(invocation, "--from", -1),
                             .to = (int32_t)option_int(invocation, "--to", -1),
                             .with_checks = option_given(invocation, "--checks")};
    if (request.action)
        return why_not_write(reading->db, match, &request, reading->writer, &reading->warnings, reading->error);
    return why_write(reading->db, match, request.unit, request.tick, request.with_checks ? &reading->warnings : NULL,
                     reading->writer, reading->error);
}

static void print_chain(const cJSON *chain) {
    Text label = {0}, scratch = {0};
    const cJSON *link;
    cJSON_ArrayForEach (link, chain) {
        text_truncate(&label, 0);
        text_format(&label, "  tick %-6d %s %s ", json_get(link, "tick")->valueint, json_get(link, "kind")->valuestring,
                    cli_cell(link, "id", &scratch));
        prose_print(label.bytes, LABEL_COLUMNS, json_get(link, "text")->valuestring);
    }
    text_free(&label);
    text_free(&scratch);
}

static void print_checks(const cJSON *checks) {
    Text label = {0}, scratch = {0};
    const cJSON *check;
    if (checks) puts(checks->child ? "\nIn this tick its rules tried:" : "\nIn this tick its rules tried nothing.");
    cJSON_ArrayForEach (check, checks) {
        const char *kind = json_get(check, "kind")->valuestring;
        text_truncate(&label, 0);
        text_format(&label, "  %-8s %s ", kind,
                    cli_cell(check, strcmp(kind, "reflex") ? "action" : "outcome", &scratch));
        prose_print(label.bytes, LABEL_COLUMNS, json_get(check, "told")->valuestring);
    }
    text_free(&label);
    text_free(&scratch);
}

/* The summary has told the nearest way. */
static void print_obstacles(const cJSON *reply) {
    const cJSON *obstacle;
    bool is_first = true;
    cJSON_ArrayForEach (obstacle, json_get(reply, "obstacles")) {
        if (strstr(json_get(reply, "summary")->valuestring, json_get(obstacle, "text")->valuestring)) continue;
        if (is_first) puts("\nThe other ways to it:");
        is_first = false;
        prose_print("-", 2, json_get(obstacle, "text")->valuestring);
    }
}

static void print(const cJSON *reply) {
    const cJSON *item, *notes = json_get(reply, "notes");
    char label[32];
    int indent = snprintf(label, sizeof label, "Tick %d: ", json_get(reply, "tick")->valueint);
    prose_print(label, indent, json_get(reply, "summary")->valuestring);
    print_obstacles(reply);
    if (json_get(reply, "instead")) {
        putchar('\n');
        prose_print("Instead: ", 0, json_get(reply, "instead")->valuestring);
        print_checks(json_get(reply, "checks"));
        return;
    }
    if (json_get(reply, "chain")) putchar('\n');
    print_chain(json_get(reply, "chain"));
    if (cJSON_GetArraySize(notes)) putchar('\n');
    cJSON_ArrayForEach (item, notes) prose_print("-", 2, json_get(item, "text")->valuestring);
    cJSON_ArrayForEach (item, json_get(reply, "alongside")) {
        putchar('\n');
        prose_print("Alongside, on the channel ", 0, json_get(item, "channel")->valuestring);
        print_chain(json_get(item, "chain"));
    }
    if (cJSON_GetArraySize(json_get(reply, "fate"))) puts("\nHow it came to its end:");
    print_chain(json_get(reply, "fate"));
    cJSON_ArrayForEach (item, json_get(reply, "changes")) {
        const char *name = cJSON_GetStringValue(json_get(item, "name"));
        snprintf(label, sizeof label, "Its %s ", json_get(item, "kind")->valuestring);
        putchar('\n');
        prose_print(label, 0, name ? name : "");
        print_chain(json_get(item, "chain"));
    }
    print_checks(json_get(reply, "checks"));
}

static const char *find_misuse(const Invocation *invocation) {
    bool of_player = option_given(invocation, "--player"), is_negative = option_given(invocation, "--not");
    if (of_player == (invocation->positionals.count > 1)) return "give either a UNIT or --player";
    if (!is_negative && (of_player || option_given(invocation, "--target") || option_given(invocation, "--type")))
        return "say which action is meant, as in --not build";
    if (of_player && (option_given(invocation, "--checks") || option_given(invocation, "--target")))
        return "--checks and --target are about a UNIT";
    return !of_player && (option_given(invocation, "--from") || option_given(invocation, "--to"))
               ? "--from and --to go with --player"
               : NULL;
}

static int run(const Invocation *invocation) {
    Error error;
    if (!find_misuse(invocation)) return cli_read(invocation, read_why, print);
    error_format(&error, ERROR_INVALID, "%s", find_misuse(invocation));
    return cli_misuse(invocation->subcommand, &error);
}

const Subcommand why_subcommand = {
    .name = "why",
    .usage = "MATCH UNIT|--player P",
    .summary = "Tell why a unit is doing what it does, or why it is not doing something else",
    .details = "For example:\n"
               "  debrief why 1 7 --tick 900 --not attack --target 12\n"
               "  debrief why 1 --player 2 --not build --type barracks --to 3000",
    .options = (const Option[]){{"--tick", "T", "The tick (default: the latest)", .high = LIMIT_MATCH_TICKS},
                                {"--not", "ACTION", "Tell what keeps it from this action"},
                                {"--target", "U", "The action's target", .low = 1, .high = INT32_MAX},
                                {"--type", "T", "Its type"},
                                {"--checks", NULL, "Add each condition that the unit's rules tried in that tick"},
                                {"--player", "P", "Ask of this player's bot, and count its obstacles", .low = 1,
                                 .high = LIMIT_PLAYERS},
                                {"--from", "T", "The first tick to count in (default: 0)", .high = LIMIT_MATCH_TICKS},
                                {"--to", "T", "The last (default: the latest)", .high = LIMIT_MATCH_TICKS},
                                {0}},
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = 2,
    .run = run,
};
