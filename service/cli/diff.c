#include "replay/diff.h"

#include "cli/database.h"
#include "debrief/limits.h"

static bool read_diff(Reading *reading) {
    int64_t a = cli_id(reading->invocation, 0, "A"), b = cli_id(reading->invocation, 1, "B");
    int32_t tick = (int32_t)option_int(reading->invocation, "--tick", -1);
    return diff_write(reading->db, a, b, tick, reading->writer, &reading->differs, reading->error);
}

static void print(const cJSON *reply) {
    const cJSON *divergence = json_get(reply, "divergence");
    if (!divergence) {
        printf("no difference, as far as tick %d\n", json_get(reply, "compared_to")->valueint);
        return;
    }
    printf("they differ at tick %d\n", json_get(divergence, "tick")->valueint);
    cli_print_divergence(divergence, "a", "b");
}

static int run(const Invocation *invocation) {
    return cli_read(invocation, read_diff, print);
}

const Subcommand diff_subcommand = {
    .name = "diff",
    .usage = "A B",
    .summary = "Find the first tick, unit and field where two matches part",
    .options = (const Option[]){{"--tick", "T", "Compare this tick alone", .high = LIMIT_MATCH_TICKS}, {0}},
    .takes_json = true,
    .min_positionals = 2,
    .max_positionals = 2,
    .run = run,
};
