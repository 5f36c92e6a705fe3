#include "replay/diff.h"

#include "cli/shared.h"

static bool read_diff(const Invocation *invocation, Db *db, Writer *writer, int *status, Error *error) {
    bool differs = false;
    int64_t a = cli_id(invocation, 0, "A"), b = cli_id(invocation, 1, "B");
    bool ok = diff_write(db, a, b, (int32_t)option_int(invocation, "--tick", -1), writer, &differs, error);
    *status = differs;
    return ok;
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
