/* `debrief check`: finds out what each file is, and loads it as a match would. */
#include "cli/database.h"
#include "cli/documents.h"
#include "cli/files.h"
#include "play/plan.h"
#include "trial/scenario.h"

#include <stdlib.h>

/* A file holds a DocumentKind, a setup or a scenario. */
enum { FILE_UNKNOWN = -1, FILE_SETUP = DOCUMENT_KIND_COUNT, FILE_SCENARIO, FILE_KIND_COUNT };

/* Keys that one kind alone has. */
static const char *const *const telling_keys[FILE_KIND_COUNT] = {
    [DOCUMENT_RULES] =
        (const char *const[]){"ticks_per_second", "resources", "upgrades", "abilities", "actions", "reflexes",
                              "families", "start", "stats", "statuses", "weapons", "ground", "ways", "harm", NULL},
    [DOCUMENT_MAP] = (const char *const[]){"width", "height", "rows", "starts", "expansions", NULL},
    [DOCUMENT_BOT] = (const char *const[]){"graphs", "parameters", "memory", "unit_memory", "order", NULL},
    [FILE_SETUP] = (const char *const[]){"map", "players", "seed", "fog", "max_ticks", "label", "clock", "speed",
                                         "paused", "turn_timeout_ms", "state", NULL},
    [FILE_SCENARIO] = (const char *const[]){"setup", "expect", "inputs", "ticks", "seeds", NULL},
};

typedef struct Checker {
    Db *db;             /* may be NULL */
    cJSON *rules;       /* of --rules, resolved and sound; may be NULL */
    int kind;           /* of --as */
    Warnings *warnings; /* about the file in hand */
} Checker;

static const char *kind_title(int kind) {
    return kind == FILE_UNKNOWN    ? NULL
           : kind == FILE_SCENARIO ? "scenario"
           : kind == FILE_SETUP    ? "setup"
                                   : document_titles[kind];
}

static int count_signs(Db *db, const cJSON *document, int kind) {
    int signs = kind == DOCUMENT_RULES && cJSON_IsObject(json_get(document, "units"));
    const cJSON *victory = json_get(document, "victory");
    signs +=
        victory && kind == (cJSON_IsObject(victory) || json_get(document, "extends") ? DOCUMENT_RULES : FILE_SETUP);
    for (const char *const *key = telling_keys[kind]; *key; key++) signs += json_get(document, *key) != NULL;
    if (cJSON_IsObject(json_get(document, "extends"))) signs += count_signs(db, json_get(document, "extends"), kind);
    const char *base = cJSON_GetStringValue(json_get(document, "extends"));
    char *text = base && kind < FILE_SETUP ? library_text(db, (DocumentKind)kind, base, &(Error){0}) : NULL;
    signs += text != NULL;
    free(text);
    return signs;
}

/* The kind that most signs point to. With none, `rules` or `units` alone can only be a whole setup. */
static int tell_kind(Db *db, const cJSON *document, Error *error) {
    if (json_get(document, "observe") || json_get(document, "choices") || json_get(document, "reward")) {
        error_format(error, ERROR_INVALID, "this is an environment; check it with `debrief arena`");
        return FILE_UNKNOWN;
    }
    int best = FILE_UNKNOWN, most = 0;
    for (int kind = 0; kind < FILE_KIND_COUNT; kind++) {
        int signs = count_signs(db, document, kind);
        if (signs >= most) best = signs > most ? kind : FILE_UNKNOWN;
        most = MAX_OF(most, signs);
    }
    const char *base = cJSON_GetStringValue(json_get(document, "extends"));
    if (best != FILE_UNKNOWN) return best;
    if (!most && !base && (json_get(document, "rules") || json_get(document, "units"))) return FILE_SETUP;
    if (!most && base) {
        library_unknown(db, DOCUMENT_KIND_COUNT, base, error);
        error_nest(error, "/extends");
    } else {
        error_format(error, ERROR_INVALID,
                     "cannot tell whether this is rules, a map, a bot or a setup: %s; say which with --as",
                     most ? "it has signs of several" : "it has no key such as actions, rows, graphs or players");
    }
    return FILE_UNKNOWN;
}

/* Takes the setup, and places its units as the start of a match does. */
static bool check_setup(const Checker *checker, cJSON *setup, Warnings *warnings, Error *error) {
    if (checker->rules) json_put(setup, "rules", cJSON_Duplicate(checker->rules, true));
    setup = plan_complete(checker->db, setup, error);
    Game *game = setup ? game_create(setup, NULL, error) : NULL;
    bool ok = game && game_begin(game, error);
    if (ok) warnings_append(warnings, game_warnings(game));
    game_destroy(game);
    cJSON_Delete(setup);
    return ok;
}

/* Only with rules can it be seen whether all that a map places has room. */
static bool check_opening(const Checker *checker, const cJSON *map, Error *error) {
    cJSON *setup = cJSON_CreateObject();
    json_put(setup, "map", cJSON_Duplicate(map, true));
    if (check_setup(checker, setup, NULL, error)) return true;
    error_unnest(error, "/map");
    return false;
}

static bool check_scenario(const Checker *checker, cJSON *document, Error *error) {
    cJSON *setup = cJSON_GetObjectItemCaseSensitive(document, "setup");
    if (checker->rules && cJSON_IsObject(setup)) json_put(setup, "rules", cJSON_Duplicate(checker->rules, true));
    Scenario scenario;
    bool ok = scenario_load(&scenario, checker->db, document, error);
    if (ok) warnings_append(checker->warnings, &scenario.warnings);
    scenario_free(&scenario);
    return ok;
}

static bool check_document(const Checker *checker, int kind, const cJSON *document, Error *error) {
    if (kind == FILE_SCENARIO) return check_scenario(checker, cJSON_Duplicate(document, true), error);
    if (kind == FILE_SETUP) return check_setup(checker, cJSON_Duplicate(document, true), checker->warnings, error);
    return library_check(checker->db, (DocumentKind)kind, document, checker->rules, checker->warnings, error) &&
           (kind != DOCUMENT_MAP || !checker->rules || check_opening(checker, document, error));
}

static bool check_file(const Checker *checker, const char *path, int *kind, Error *error) {
    cJSON *document = files_read(path, *kind == DOCUMENT_MAP ? DOCUMENT_MAP : DOCUMENT_RULES, error);
    bool ok = document && (cJSON_IsObject(document) ||
                           error_set(error, ERROR_INVALID, "rules, a map, a bot or a setup is a JSON object"));
    if (ok && *kind == FILE_UNKNOWN) *kind = tell_kind(checker->db, document, error);
    ok = ok && *kind != FILE_UNKNOWN && check_document(checker, *kind, document, error);
    cJSON_Delete(document);
    return ok;
}

/* `error` is NULL for a sound file. */
static void write_verdict(Writer *writer, const char *path, int kind, const Warnings *warnings, const Error *error) {
    writer_object(writer, NULL);
    writer_string(writer, "file", path);
    writer_string(writer, "kind", kind_title(kind));
    writer_bool(writer, "ok", !error);
    if (error) {
        writer_string(writer, "code", error_specs[error->code].code);
        writer_string(writer, "pointer", error->has_pointer ? error->pointer : NULL);
        writer_string(writer, "detail", error->detail);
    }
    warnings_write(warnings, writer);
    writer_end(writer);
}

static int check_files(const Invocation *invocation, const Checker *checker) {
    Text json = {0};
    Writer writer = {.text = &json};
    int status = 0;
    writer_object(&writer, NULL);
    writer_array(&writer, "files");
    for (int32_t i = 0; i < invocation->positionals.count; i++) {
        const char *path = invocation->positionals.items[i];
        Error error;
        int kind = checker->kind;
        checker->warnings->count = 0;
        bool ok = check_file(checker, path, &kind, &error);
        status |= !ok || (checker->warnings->count && option_given(invocation, "--strict"));
        cli_warn(path, checker->warnings);
        if (invocation->json) {
            write_verdict(&writer, path, kind, checker->warnings, ok ? NULL : &error);
        } else if (ok) {
            text_print_escaped(stdout, path);
            printf(": ok (%s)\n", kind_title(kind));
        } else {
            cli_fail(path, &error);
        }
    }
    writer_end(&writer);
    writer_bool(&writer, "ok", !status);
    writer_end(&writer);
    if (invocation->json) puts(json.bytes);
    text_free(&json);
    return status;
}

/* Prints why not, and gives NULL. */
static cJSON *sound_rules(Db *db, const char *argument) {
    Error error;
    cJSON *reference = cli_document(argument, DOCUMENT_RULES), *rules = NULL;
    if (reference && !(library_check(db, DOCUMENT_RULES, reference, NULL, NULL, &error) &&
                       (rules = library_resolve(db, DOCUMENT_RULES, reference, &error))))
        cli_fail(cJSON_IsString(reference) ? NULL : argument, &error);
    cJSON_Delete(reference);
    return rules;
}

static int check(const Invocation *invocation, Db *db) {
    const char *rules = option_text(invocation, "--rules"), *as = option_text(invocation, "--as");
    Checker checker = {db, rules ? sound_rules(db, rules) : NULL, FILE_UNKNOWN, &(Warnings){0}};
    for (int kind = 0; as && kind < FILE_KIND_COUNT; kind++)
        if (!strcmp(as, kind_title(kind))) checker.kind = kind;
    int status = rules && !checker.rules ? 1 : check_files(invocation, &checker);
    cJSON_Delete(checker.rules);
    free(checker.warnings->items);
    return status;
}

static int run(const Invocation *invocation) {
    return cli_with_library(invocation, check);
}

const Subcommand check_subcommand = {
    .name = "check",
    .usage = "FILE...",
    .summary = "Find the mistakes in rules, maps, bots, setups and scenarios",
    .details = "Reports the first mistake of each file. A FILE of - is standard input.\n"
               "A name may be that of a document stored in the database, if there is one.",
    .options =
        (const Option[]){{"--rules", "RULES", "Check bots, maps and setups under these rules: a name or a file"},
                         {"--as", "rules|map|bot|setup|scenario", "What the files are (default: told from their keys)"},
                         {"--strict", NULL, "Exit with 1 on a warning too"},
                         {0}},
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = ANY_NUMBER,
    .run = run,
};
