#include "trial/odds.h"

#include "base/json_edit.h"
#include "base/workers.h"
#include "cli/documents.h"
#include "cli/prose.h"
#include "cli/request.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { CURVE_WIDTH = 40 };

static void show_progress(int64_t done, int64_t planned) {
    fprintf(stderr, "\r%lld of %lld runs planned so far\033[K", (long long)done, (long long)planned);
}

static bool read_odds(Reading *reading) {
    const Invocation *invocation = reading->invocation;
    OddsRequest request = {reading->subject, (int32_t)option_int(invocation, "--jobs", 0), NULL, &reading->warnings,
                           isatty(STDERR_FILENO) ? show_progress : NULL};
    bool ok = odds_write(reading->db, cli_id(invocation, 0, "MATCH"), &request, reading->writer, reading->error);
    if (request.report) fputs("\r\033[K", stderr);
    return request_blame_flag(invocation, ok, reading->error);
}

static int cell_of(double share) {
    return (int)lround(share * CURVE_WIDTH);
}

/* The share is a star, and its interval the dashes round it. */
static void print_point(const cJSON *point) {
    Text scratch = {0};
    int hits = json_get(point, "hits")->valueint, runs = json_get(point, "runs")->valueint;
    int low = cell_of(json_get(point, "low")->valuedouble), high = cell_of(json_get(point, "high")->valuedouble);
    printf("%8d  %4d/%-4d |", json_get(point, "tick")->valueint, hits, runs);
    for (int cell = 0; cell <= CURVE_WIDTH; cell++)
        putchar(cell == cell_of((double)hits / runs) ? '*' : cell >= low && cell <= high ? '-' : ' ');
    printf("|  %8s", cli_cell(point, "hit_seed", &scratch));
    const char *miss = cli_cell(point, "miss_seed", &scratch);
    printf("%*s\n", *miss ? 11 : 0, miss);
    text_free(&scratch);
}

static void print(const cJSON *reply) {
    Text scratch = {0};
    const cJSON *item, *when = json_get(reply, "when"), *turns = json_get(reply, "turns");
    bool is_win =
        cJSON_GetArraySize(when) == 2 && json_get(when, "player") && !strcmp(cli_cell(when, "if", &scratch), "won");
    if (is_win) printf("How often player %d wins", json_get(when, "player")->valueint);
    if (!is_win) printf("How often the condition comes true by tick %d", json_get(reply, "to")->valueint);
    printf(", if the match goes on from a tick with other seeds:\n\n%8s  %-9s  %-*s100%%   hit seed  miss seed\n",
           "tick", "  runs", CURVE_WIDTH - 3, "0%");
    cJSON_ArrayForEach (item, json_get(reply, "points")) print_point(item);
    cJSON_ArrayForEach (item, turns) {
        putchar('\n');
        prose_print("", 0, json_get(item, "text")->valuestring);
    }
    if (!turns->child) puts("\nThere is no turn: the odds never change by more than luck would explain.");
    printf("\nOpen a run with: debrief fork %d --tick TICK --seed SEED --to %d\n", json_get(reply, "match")->valueint,
           json_get(reply, "to")->valueint);
    text_free(&scratch);
}

static void add_ticks(cJSON *request, const Invocation *invocation) {
    const char *list = option_text(invocation, "--at");
    cJSON *ticks = list ? cJSON_AddArrayToObject(request, "at") : NULL;
    for (char *item; (item = cli_list_item(list, cJSON_GetArraySize(ticks))); free(item)) {
        Error error;
        int64_t tick;
        if (!options_integer(item, "each tick of --at", 0, LIMIT_MATCH_TICKS, &tick, &error))
            exit(cli_misuse(invocation->subcommand, &error));
        cJSON_AddItemToArray(ticks, cJSON_CreateNumber((double)tick));
    }
}

static int run(const Invocation *invocation) {
    cli_id(invocation, 0, "MATCH");
    cJSON *request = request_with_condition(invocation, false);
    request_add_flags(request, invocation, REQUEST_FLAGS("--runs", "--to"));
    add_ticks(request, invocation);
    Store *store = cli_open(invocation, STORE_READ, false);
    int status = store ? cli_show(invocation, store, request, read_odds, print) : 1;
    store_close(store);
    cJSON_Delete(request);
    return status;
}

const Subcommand odds_subcommand = {
    .name = "odds",
    .usage = "MATCH",
    .summary = "Find when a match was lost, or a bug became certain",
    .details = "From each of some ticks it plays on many times, with other seeds, and stores nothing.\n"
               "With no condition, it asks whether the match's winner wins.",
    .options = (const Option[]){CONDITION_OPTIONS,
                                {"--runs", "N", "Runs from each tick (default: 16)", .low = 1, .high = ODDS_MOST_RUNS},
                                {"--at", "A,B", "The ticks (default: it chooses them, and closes in on the jumps)"},
                                {"--to", "T", "Play each run up to this tick (default: as far as the match went)",
                                 .low = 1, .high = LIMIT_MATCH_TICKS},
                                {"--jobs", "N", "Runs played at once (default: one for each core)", .low = 1,
                                 .high = MOST_WORKERS},
                                {0}},
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = 1,
    .run = run,
};
