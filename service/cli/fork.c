#include "play/fork.h"

#include "cli/bots.h"
#include "cli/database.h"
#include "cli/documents.h"
#include "cli/stop.h"

#include <stdlib.h>

/* In the list of bots, "-" leaves a seat as it was, and "remote" frees it. */
static cJSON *players_for(const char *list, Programs *programs) {
    cJSON *bots = cli_bots(list, programs), *players = bots ? cJSON_CreateArray() : NULL;
    while (bots && bots->child) {
        cJSON *bot = cJSON_DetachItemFromArray(bots, 0);
        const char *name = cJSON_IsString(bot) ? bot->valuestring : "";
        cJSON *player = strcmp(name, "-") != 0 ? cJSON_CreateObject() : cJSON_CreateNull();
        if (cJSON_IsObject(player) && strcmp(name, "remote") != 0)
            json_put(player, "bot", bot);
        else
            cJSON_Delete(bot);
        cJSON_AddItemToArray(players, player);
    }
    cJSON_Delete(bots);
    return players;
}

static bool fill_request(const Invocation *invocation, cJSON *request, Programs *programs) {
    const char *rules = option_text(invocation, "--rules"), *bots = option_text(invocation, "--bots");
    cJSON_AddNumberToObject(request, "tick", (double)option_int(invocation, "--tick", 0));
    cJSON_AddStringToObject(request, "inputs", option_text(invocation, "--inputs"));
    if (option_given(invocation, "--name")) cJSON_AddStringToObject(request, "name", option_text(invocation, "--name"));
    const char *whole = option_text(invocation, "--replace-rules");
    if (option_given(invocation, "--seed"))
        cJSON_AddNumberToObject(request, "seed", (double)option_int(invocation, "--seed", 0));
    return (!whole || cJSON_AddItemToObject(request, "replace_rules", cli_document(whole, DOCUMENT_RULES))) &&
           (!rules || cJSON_AddItemToObject(request, "rules", cli_read_file(rules, DOCUMENT_RULES))) &&
           (!bots || cJSON_AddItemToObject(request, "players", players_for(bots, programs)));
}

static int run(const Invocation *invocation) {
    int64_t parent = cli_id(invocation, 0, "MATCH"), match;
    cJSON *request = cJSON_CreateObject();
    Programs programs = cli_programs();
    Store *store = fill_request(invocation, request, &programs) ? cli_open(invocation, STORE_CHANGE, true) : NULL;
    int status = 1;
    if (store) {
        Error error;
        Warnings warnings = {0};
        Committer *committer = committer_start(store);
        if (programs.list.count) programs.stop = cli_catch_stop();
        int32_t to = (int32_t)option_int(invocation, "--to", programs.list.count ? LIMIT_MATCH_TICKS : 0);
        bool ok = fork_match(committer, parent, request, to, &programs, &match, &warnings, &error);
        committer_stop(committer);
        if (!ok) free(warnings.items);
        status = ok ? cli_show_match(invocation, store, match, warnings) : cli_fail_setup(invocation, &error);
    }
    store_close(store);
    cJSON_Delete(request);
    programs_free(&programs);
    return status;
}

const Subcommand fork_subcommand = {
    .name = "fork",
    .usage = "MATCH",
    .summary = "Branch a match at some tick, with other rules or bots if you like",
    .details = CLI_PROGRAM_DETAILS " It plays to the end, or to --to.",
    .options =
        (const Option[]){
            {"--tick", "T", "The last tick that the two share", .high = LIMIT_MATCH_TICKS, .required = true},
            {"--rules", "FILE", "A merge patch on the recorded rules"},
            {"--replace-rules", "RULES", "Whole rules in place of the recorded ones: a name or a file"},
            {"--seed", "N", "Another seed for all that follows", .high = UINT32_MAX},
            {"--bots", "A,B", "A bot for each player; - keeps the one it has, and remote frees the seat"},
            {"--inputs", "keep|drop", "What becomes of the later inputs", "keep"},
            {"--to", "T", "Play on to this tick, or to the end if that comes first", .high = LIMIT_MATCH_TICKS},
            {"--name", "NAME", "A name for the fork"},
            {0}},
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = 1,
    .run = run,
};
