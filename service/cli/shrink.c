#include "trial/shrink.h"

#include "base/file.h"
#include "cli/documents.h"
#include "cli/files.h"
#include "cli/prose.h"
#include "cli/request.h"
#include "cli/show.h"
#include "store/library.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct Given {
    cJSON *request;
    cJSON *rules, *bots; /* as the flags give them; each may be NULL */
} Given;

/* `argument` is freed. */
static bool read_stand_in(const Reading *reading, DocumentKind kind, const cJSON *given, char *argument,
                          StandIn *stand_in) {
    bool ok = !given || cli_is_dash(given);
    if (!ok && (stand_in->whole = library_resolve(reading->db, kind, given, reading->error))) {
        const char *output = option_text(reading->invocation, "--output");
        stand_in->name =
            cJSON_IsString(given) ? memory_copy_text(argument) : files_reference(output, argument, reading->error);
        ok = stand_in->name;
    }
    if (!ok) error_prefix(reading->error, "%s: ", argument);
    free(argument);
    return ok;
}

static bool read_stand_ins(const Reading *reading, ShrinkRequest *request) {
    const Invocation *invocation = reading->invocation;
    const Given *given = reading->subject;
    int64_t players =
        db_int(reading->db, "SELECT count(*) FROM player_row WHERE match_id = ?", "l", cli_id(invocation, 0, "MATCH"));
    if (players && cJSON_GetArraySize(given->bots) > players)
        return error_set(reading->error, ERROR_INVALID, "--bots lists more than the match's %lld players",
                         (long long)players);
    bool ok = !given->rules || read_stand_in(reading, DOCUMENT_RULES, given->rules,
                                             memory_copy_text(option_text(invocation, "--rules")), &request->rules);
    for (int seat = 0; ok && seat < MIN_OF(players, cJSON_GetArraySize(given->bots)); seat++)
        ok = read_stand_in(reading, DOCUMENT_BOT, cJSON_GetArrayItem(given->bots, seat),
                           cli_list_item(option_text(invocation, "--bots"), seat), &request->bots[seat]);
    return ok;
}

static bool write_scenario(const Draft *draft, const char *path, const Text *reply, Error *error) {
    cJSON *json = cJSON_Parse(reply->bytes);
    Text text = {0};
    show_json(json_get(json, "scenario"), &text);
    bool ok = (dprintf(draft->descriptor, "%s", text.bytes) >= 0 || file_error(error, "write the scenario")) &&
              draft_publish(draft, path, error);
    text_free(&text);
    cJSON_Delete(json);
    return ok;
}

static void free_stand_in(const StandIn *stand_in) {
    cJSON_Delete((cJSON *)stand_in->whole);
    free((char *)stand_in->name);
}

static bool read_scenario(Reading *reading) {
    const char *path = option_text(reading->invocation, "--output");
    ShrinkRequest request = {((const Given *)reading->subject)->request, .warnings = &reading->warnings};
    Draft draft;
    if (!draft_open(&draft, path, reading->error)) {
        error_prefix(reading->error, "%s: ", path);
        return false;
    }
    bool ok =
        read_stand_ins(reading, &request) &&
        shrink_write(reading->db, cli_id(reading->invocation, 0, "MATCH"), &request, reading->writer, reading->error) &&
        write_scenario(&draft, path, reading->writer->text, reading->error);
    close(draft.descriptor);
    free_stand_in(&request.rules);
    for (int seat = 0; seat < LIMIT_PLAYERS; seat++) free_stand_in(&request.bots[seat]);
    return request_blame_flag(reading->invocation, ok, reading->error);
}

static void print(const cJSON *reply) {
    const cJSON *cure;
    int units = json_get(reply, "units")->valueint, inputs = json_get(reply, "inputs")->valueint;
    printf("%d unit%s, %d input%s and %d ticks, from tick %d\n", units, units == 1 ? "" : "s", inputs,
           inputs == 1 ? "" : "s", json_get(reply, "ticks")->valueint, json_get(reply, "from")->valueint);
    prose_print("", 0, json_get(json_get(reply, "scenario"), "about")->valuestring);
    cJSON_ArrayForEach (cure, json_get(reply, "cures"))
        prose_print("It would not fail if this held: ", 0, cure->valuestring);
}

/* A scenario may be written again, but no other file is. */
static bool may_replace(const char *path) {
    Error error;
    struct stat status;
    if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && !status.st_size)) return true;
    Text text = {0};
    cJSON *old = S_ISREG(status.st_mode) && file_read(path, 64 << 20, &text, &error)
                     ? json_parse(text.bytes, text.length, &error)
                     : NULL;
    bool is_scenario = json_get(old, "expect");
    cJSON_Delete(old);
    text_free(&text);
    error_format(&error, ERROR_INVALID, "it exists, and is no scenario; give -o another name");
    return is_scenario || !cli_fail(path, &error);
}

static int run(const Invocation *invocation) {
    const char *rules = option_text(invocation, "--rules"), *bots = option_text(invocation, "--bots");
    cli_id(invocation, 0, "MATCH");
    Given given = {request_with_condition(invocation, true)};
    request_add_flags(given.request, invocation, REQUEST_FLAGS("--from"));
    bool ok = may_replace(option_text(invocation, "--output")) &&
              (!rules || (given.rules = cli_document(rules, DOCUMENT_RULES))) &&
              (!bots || (given.bots = cli_documents(bots, DOCUMENT_BOT)));
    Store *store = ok ? cli_open(invocation, STORE_READ, false) : NULL;
    int status = store ? cli_show(invocation, store, &given, read_scenario, print) : 1;
    store_close(store);
    cJSON_Delete(given.request);
    cJSON_Delete(given.rules);
    cJSON_Delete(given.bots);
    return status;
}

const Subcommand shrink_subcommand = {
    .name = "shrink",
    .usage = "MATCH",
    .summary = "Cut a match down to a small scenario in which a condition still comes true",
    .details = "The scenario expects that it never does, so `debrief test` fails until the bug is mended.",
    .options =
        (const Option[]){
            CONDITION_OPTIONS,
            {"--output", "FILE", "The scenario to write", .alias = "-o", .required = true},
            {"--rules", "RULES", "Have it name these rules, and not hold a copy of the recorded ones"},
            {"--bots", "A,B", "The same for each player's bot; - keeps the recorded one"},
            {"--from", "T", "Start from this tick (default: just before the cause)", .high = LIMIT_MATCH_TICKS},
            {0}},
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = 1,
    .run = run,
};
