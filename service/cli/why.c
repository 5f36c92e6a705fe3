#include "explain/why.h"

#include "cli/database.h"
#include "cli/prose.h"
#include "debrief/limits.h"

enum { LABEL_COLUMNS = 29 };

static bool read_why(Reading *reading) {
    int64_t match = cli_id(reading->invocation, 0, "MATCH"), unit = cli_id(reading->invocation, 1, "UNIT");
    int32_t tick = (int32_t)option_int(reading->invocation, "--tick", -1);
    return why_write(reading->db, match, unit, tick, reading->writer, reading->error);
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

static void print(const cJSON *reply) {
    const cJSON *item, *notes = json_get(reply, "notes");
    char label[32];
    int indent = snprintf(label, sizeof label, "Tick %d: ", json_get(reply, "tick")->valueint);
    prose_print(label, indent, json_get(reply, "summary")->valuestring);
    putchar('\n');
    print_chain(json_get(reply, "chain"));
    if (notes->child) putchar('\n');
    cJSON_ArrayForEach (item, notes) prose_print("-", 2, json_get(item, "text")->valuestring);
    cJSON_ArrayForEach (item, json_get(reply, "alongside")) {
        putchar('\n');
        prose_print("Alongside, on the channel ", 0, json_get(item, "channel")->valuestring);
        print_chain(json_get(item, "chain"));
    }
}

static int run(const Invocation *invocation) {
    return cli_read(invocation, read_why, print);
}

const Subcommand why_subcommand = {
    .name = "why",
    .usage = "MATCH UNIT",
    .summary = "Tell why a unit is doing what it does, or nothing",
    .options = (const Option[]){{"--tick", "T", "The tick (default: the latest)", .high = LIMIT_MATCH_TICKS}, {0}},
    .takes_json = true,
    .min_positionals = 2,
    .max_positionals = 2,
    .run = run,
};
