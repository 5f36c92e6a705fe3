#include "arena/keep.h"
#include "base/assets.h"
#include "play/plan.h"
#include "store/library.h"

#define FOLDER "environments/"

static cJSON *read_shipped(const char *name, Error *error) {
    Suggestion known = {.typed = name};
    Arena names = {0};
    cJSON *document = NULL;
    for (const Asset *asset = service_assets; asset->path && !document; asset++) {
        if (strncmp(asset->path, FOLDER, strlen(FOLDER)) != 0) continue;
        char *own = arena_copy_text(&names, asset->path + strlen(FOLDER));
        own[strcspn(own, ".")] = '\0';
        suggestion_offer(&known, own);
        if (!strcmp(own, name)) document = cJSON_Parse(asset->bytes);
    }
    const char *dot = strrchr(name, '.');
    if (!document && dot && !strcmp(dot, ".json"))
        error_format(error, ERROR_UNKNOWN_NAME,
                     "no environment is named \"%.64s\"; one file names another as ./FILE or ../FILE", name);
    else if (!document)
        error_unknown(error, ERROR_UNKNOWN_NAME, "environment", &known);
    arena_free(&names);
    return document;
}

/* The command line has put each file in the place of its name. */
static cJSON *resolve(const cJSON *reference, Error *error) {
    cJSON *document =
        cJSON_IsString(reference) ? read_shipped(reference->valuestring, error) : cJSON_Duplicate(reference, true);
    if (!cJSON_IsObject(document) || !json_get(document, "extends")) return document;
    cJSON *base = resolve(json_get(document, "extends"), error);
    if (!base) error_nest(error, "/extends");
    cJSON_DeleteItemFromObjectCaseSensitive(document, "extends");
    cJSON *whole = base ? merge_patch(base, document, error) : NULL;
    cJSON_Delete(base);
    cJSON_Delete(document);
    return whole;
}

/* Each episode has a seed of its own. The one here only settles the sizes of the slots. */
static bool complete_setup(Db *db, cJSON *document, Error *error) {
    cJSON *setup = cJSON_IsObject(document) ? cJSON_DetachItemFromObjectCaseSensitive(document, "setup") : NULL;
    if (!setup) return true;
    if (cJSON_IsObject(setup)) json_put(setup, "seed", cJSON_CreateNumber(0));
    if (cJSON_AddItemToObject(document, "setup", plan_complete(db, setup, error))) return true;
    error_nest(error, "/setup");
    return false;
}

bool environment_resolve(Environment *environment, Db *db, const cJSON *reference, Error *error) {
    *environment = (Environment){resolve(reference, error)};
    json_settle_numbers(environment->document);
    return environment->document && complete_setup(db, environment->document, error) &&
           environment_load(environment, environment->document, error);
}
