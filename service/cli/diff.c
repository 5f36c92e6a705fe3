#include "cli/database.h"
#include "cli/prose.h"
#include "debrief/limits.h"
#include "explain/parting.h"

enum { SIDE_COLUMNS = 5 };

static bool read_diff(Reading *reading) {
    int64_t a = cli_id(reading->invocation, 0, "A"), b = cli_id(reading->invocation, 1, "B");
    int32_t tick = (int32_t)option_int(reading->invocation, "--tick", -1);
    return parting_write_diff(reading->db, a, b, tick, 0, reading->writer, &reading->differs, reading->error);
}

static void print_decision(const cJSON *decision) {
    Text heading = {0};
    text_format(&heading, "player %d's play first parts at tick %d", json_get(decision, "player")->valueint,
                json_get(decision, "tick")->valueint);
    if (json_get(decision, "node"))
        text_format(&heading, ", at the node %s of the graph %s", json_get(decision, "node")->valuestring,
                    json_get(decision, "graph")->valuestring);
    putchar('\n');
    prose_print("", 0, heading.bytes);
    prose_print("  a", SIDE_COLUMNS, json_get(json_get(decision, "a"), "text")->valuestring);
    prose_print("  b", SIDE_COLUMNS, json_get(json_get(decision, "b"), "text")->valuestring);
    text_free(&heading);
}

static void print(const cJSON *reply) {
    const cJSON *divergence = json_get(reply, "divergence"), *decision = json_get(reply, "decision");
    if (divergence) {
        printf("they differ at tick %d\n", json_get(divergence, "tick")->valueint);
        cli_print_divergence(divergence, "a", "b");
    } else {
        printf("no difference%s, as far as tick %d\n", decision ? " in the world" : "",
               json_get(reply, "compared_to")->valueint);
    }
    if (decision) print_decision(decision);
}

static int run(const Invocation *invocation) {
    return cli_read(invocation, read_diff, print);
}

const Subcommand diff_subcommand = {
    .name = "diff",
    .usage = "A B",
    .summary = "Find the first tick, field and decision where two matches part",
    .options = (const Option[]){{"--tick", "T", "Compare this tick alone", .high = LIMIT_MATCH_TICKS}, {0}},
    .takes_json = true,
    .min_positionals = 2,
    .max_positionals = 2,
    .run = run,
};
