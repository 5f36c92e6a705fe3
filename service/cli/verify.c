#include "play/verify.h"

#include "cli/database.h"
#include "debrief/game.h"

static int64_t match_after(Db *db, int64_t match) {
    return db_int(db, "SELECT min(match_id) FROM matches WHERE match_id > ?", "l", match);
}

/* Whether all agree. A match that cannot be read counts as a failure, and does not stop the rest. */
static bool verify_all(Db *db, Writer *writer) {
    bool all_agree = true;
    writer_object(writer, NULL);
    writer_array(writer, "matches");
    for (int64_t match = match_after(db, 0); match; match = match_after(db, match)) {
        Error error;
        bool agrees = false, is_read = verify_match(db, match, NULL, writer, &agrees, &error);
        all_agree &= is_read && agrees;
        if (is_read) continue;
        db_rest(db);
        writer_object(writer, NULL);
        writer_int(writer, "match", match);
        writer_bool(writer, "ok", false);
        writer_string(writer, "error", error.detail);
        writer_end(writer);
    }
    writer_end(writer);
    writer_bool(writer, "ok", all_agree);
    writer_end(writer);
    return all_agree;
}

static bool read_verdicts(Reading *reading) {
    bool agrees = true;
    if (option_given(reading->invocation, "--all"))
        agrees = verify_all(reading->db, reading->writer);
    else if (!verify_match(reading->db, cli_id(reading->invocation, 0, "MATCH"), NULL, reading->writer, &agrees,
                           reading->error))
        return false;
    reading->differs = !agrees;
    return true;
}

static void print_one(const cJSON *verdict) {
    const cJSON *divergence = json_get(verdict, "divergence"), *failure = json_get(verdict, "error");
    printf("match %d: ", json_get(verdict, "match")->valueint);
    if (failure) {
        text_print_escaped(stdout, failure->valuestring);
        putchar('\n');
        return;
    }
    int engine = json_get(verdict, "recorded_engine")->valueint;
    const cJSON *result = json_get(divergence, "result"), *view = json_get(divergence, "view"),
                *seq = json_get(divergence, "seq");
    if (!divergence)
        printf("ok, %d ticks; replayed %d to %d", json_get(verdict, "ticks")->valueint,
               json_get(verdict, "from")->valueint, json_get(verdict, "to")->valueint);
    else if (result)
        printf("the recorded %s is not what the replay gives", result->valuestring);
    else
        printf("the replay departs from the record at tick %d", json_get(divergence, "tick")->valueint);
    if (view) printf(", in %s", view->valuestring);
    if (seq) printf(" at seq %.0f", seq->valuedouble);
    if (engine != ENGINE_NUMBER) printf(" (recorded by engine %d; this is engine %d)", engine, ENGINE_NUMBER);
    putchar('\n');
    if (cJSON_GetArraySize(json_get(divergence, "fields"))) cli_print_divergence(divergence, "recorded", "replayed");
}

static void print(const cJSON *reply) {
    const cJSON *verdict;
    cJSON_ArrayForEach (verdict, json_get(reply, "matches")) print_one(verdict);
    if (!json_get(reply, "matches")) print_one(reply);
}

static int run(const Invocation *invocation) {
    Error error;
    if (option_given(invocation, "--all") != invocation->positionals.count)
        return cli_read(invocation, read_verdicts, print);
    error_format(&error, ERROR_INVALID, "give either a MATCH or --all");
    return cli_misuse(invocation->subcommand, &error);
}

const Subcommand verify_subcommand = {
    .name = "verify",
    .usage = "MATCH|--all",
    .summary = "Play a match again from its inputs, and compare its states, history and result",
    .options = (const Option[]){{"--all", NULL, "Verify every match"}, {0}},
    .takes_json = true,
    .max_positionals = 1,
    .run = run,
};
