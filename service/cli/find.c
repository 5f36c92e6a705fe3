#include "ask/find.h"

#include "cli/request.h"
#include "cli/selection.h"

#include <stdlib.h>

enum { EXIT_TROUBLE = 2 };

typedef struct Finding {
    cJSON *request;
    bool *has_answer;
} Finding;

static bool read_found(Reading *reading) {
    const Finding *finding = reading->subject;
    Search search = {.warnings = &reading->warnings};
    MatchIds matches = {0};
    bool ok = search_read(&search, finding->request, reading->error) &&
              cli_select_matches(reading->invocation, reading->db, &matches, reading->error) &&
              search_matches(&search, reading->db, matches.items, matches.count, reading->error);
    search_write(&search, reading->writer);
    reading->differs = !search.found.count;
    *finding->has_answer = ok;
    free(search.found.items);
    free(matches.items);
    return request_blame_flag(reading->invocation, ok, reading->error);
}

static void print(const cJSON *reply) {
    if (json_get(reply, "found")->child)
        cli_print_table(json_get(reply, "found"), "match_id|tick|last_tick|unit_id");
    else
        fputs("the condition never holds\n", stderr);
    if (cJSON_IsTrue(json_get(reply, "truncated")))
        fprintf(stderr, "there are more than these %d; go on with --from\n", MOST_FOUND);
}

static int run(const Invocation *invocation) {
    cli_check_selection(invocation);
    bool has_answer = false;
    Finding finding = {request_with_condition(invocation, true), &has_answer};
    request_add_flags(finding.request, invocation, REQUEST_FLAGS("--from", "--to", "--all"));
    Store *store = cli_open(invocation, STORE_READ, false);
    int status = store ? cli_show(invocation, store, &finding, read_found, print) : EXIT_TROUBLE;
    store_close(store);
    cJSON_Delete(finding.request);
    return has_answer ? status : EXIT_TROUBLE;
}

const Subcommand find_subcommand = {
    .name = "find",
    .usage = "MATCH...|--label LABEL",
    .summary = "Find the first tick at which a condition holds, or all of them",
    .details = "Like grep, it exits with 1 if there is none, and with 2 for an error. For example:\n"
               "  debrief find 1 --for worker --if is_idle --lasting 100\n"
               "  debrief find --label ladder --when '{\"reason\": \"stuck\"}' --all",
    .options = (const Option[]){CONDITION_OPTIONS,
                                {"--label", "LABEL", "Search each match that has this label"},
                                {"--all", NULL, "Give every span of ticks, and not only each match's first"},
                                {"--from", "T", "The first tick to look at", .high = LIMIT_MATCH_TICKS},
                                {"--to", "T", "The last", .high = LIMIT_MATCH_TICKS},
                                {0}},
    .takes_json = true,
    .max_positionals = ANY_NUMBER,
    .run = run,
};
