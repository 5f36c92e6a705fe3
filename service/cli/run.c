#include "cli/bots.h"
#include "cli/database.h"
#include "cli/documents.h"
#include "cli/stop.h"
#include "play/batch_run.h"

#include <stdlib.h>

static bool apply_flags(const Invocation *invocation, cJSON *setup, Programs *programs) {
    const char *map = option_text(invocation, "--map"), *bots = option_text(invocation, "--bots");
    cJSON *document = map ? cli_document(map, DOCUMENT_MAP) : NULL;
    if (document) json_put(setup, "map", document);
    if (option_given(invocation, "--seed"))
        json_put(setup, "seed", cJSON_CreateNumber((double)option_int(invocation, "--seed", 0)));
    if (option_given(invocation, "--label"))
        json_put(setup, "label", cJSON_CreateString(option_text(invocation, "--label")));
    if (option_int(invocation, "--ticks", 0) > DEFAULT_MAX_TICKS && !json_get(setup, "max_ticks"))
        json_put(setup, "max_ticks", cJSON_CreateNumber((double)option_int(invocation, "--ticks", 0)));
    if (!bots && !option_given(invocation, "--setup") && !option_given(invocation, "--rules")) bots = "macro,rush";
    return (document || !map) && (!bots || cli_seat_bots(setup, bots, programs)) &&
           cli_seat_teams(setup, option_text(invocation, "--teams"));
}

static int play(const Invocation *invocation, Store *store, cJSON *setup, Programs *programs) {
    Error error;
    int64_t match = 0;
    programs->stop = cli_catch_stop();
    programs_set_clock(setup);
    Db *db = store_read(store, &error);
    if (db) setup = plan_complete(db, setup, &error);
    Warnings warnings = {0};
    Committer *committer = committer_start(store);
    bool ok = db && store_release(store, db, setup != NULL, &error) &&
              batch_run_with(committer, setup, (int32_t)option_int(invocation, "--ticks", LIMIT_MATCH_TICKS), programs,
                             &match, &warnings, &error);
    committer_stop(committer);
    if (!ok) free(warnings.items);
    cJSON_Delete(setup);
    return ok ? cli_show_match(invocation, store, match, warnings) : cli_fail_setup(invocation, &error);
}

static int run(const Invocation *invocation) {
    Programs programs = cli_programs();
    cJSON *setup = cli_setup(invocation);
    Store *store = setup && apply_flags(invocation, setup, &programs) ? cli_open(invocation, STORE_CREATE, true) : NULL;
    if (!store) cJSON_Delete(setup);
    int status = store ? play(invocation, store, setup, &programs) : 1;
    programs_free(&programs);
    store_close(store);
    return status;
}

const Subcommand run_subcommand = {
    .name = "run",
    .summary = "Play and record one match",
    .details = "Rules, a map or a bot is a name or a file. With no --setup, --rules or --bots, macro plays "
               "rush.\n" CLI_PROGRAM_DETAILS,
    .options = (const Option[]){{"--setup", "FILE", "A setup, which the other flags override"},
                                {"--rules", "RULES", "The rules (default: those that a bot names, or skirmish)"},
                                {"--map", "MAP", "The map (default: duel)"},
                                {"--bots", "A,B", "A bot for each player"},
                                {"--teams", "1,2,1,2", "A team for each player"},
                                {"--seed", "N", "The seed (default: drawn at random)", .high = UINT32_MAX},
                                {"--ticks", "N", "Stop after so many ticks, and leave the match open",
                                 .high = LIMIT_MATCH_TICKS},
                                {"--label", "LABEL", "A label to find the match by"},
                                {0}},
    .takes_json = true,
    .run = run,
};
