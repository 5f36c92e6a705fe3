#include "match/fixtures.h"

#include "match/plan.h"
#include "replay/standings.h"
#include "store/library.h"

#include <stdlib.h>

enum { MOST_MAPS = 1024 };

static const char *text_of(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(json_get(object, key));
}

/* Adds a value that the object does not own, and so does not have to copy. */
static void lend(cJSON *object, const char *key, const cJSON *value) {
    cJSON_DeleteItemFromObjectCaseSensitive(object, key);
    cJSON_AddItemReferenceToObject(object, key, (cJSON *)value);
}

/* The members have one order however the setup was put together, since its hash depends on that. */
static cJSON *make_setup(const cJSON *shared, const Pairing *pairing, uint32_t seed) {
    static const char *const first[] = {"label", "max_ticks", "clock", "fog", "victory"};
    cJSON *setup = cJSON_CreateObject(), *players = cJSON_Duplicate(json_get(shared, "players"), true);
    for (int i = 0; i < COUNT_OF(first); i++) lend(setup, first[i], json_get(shared, first[i]));
    cJSON_AddNumberToObject(setup, "seed", seed);
    cJSON_AddItemToObject(setup, "players", players);
    lend(setup, "map", pairing->map->document);
    for (int seat = 0; seat < 2; seat++) lend(cJSON_GetArrayItem(players, seat), "bot", pairing->bots[seat]->document);
    const cJSON *member;
    cJSON_ArrayForEach (member, shared)
        if (!cJSON_GetObjectItemCaseSensitive(setup, member->string)) lend(setup, member->string, member);
    return setup;
}

/* Each seed starts one pairing further on, so that no shard gets the same pairing every time. */
const Pairing *fixtures_pairing(const Fixtures *fixtures, int32_t index) {
    int32_t count = fixtures->pairings.count;
    return &fixtures->pairings.items[(index + index / count) % count];
}

cJSON *fixtures_setup(const Fixtures *fixtures, int32_t index) {
    return make_setup(fixtures->setup, fixtures_pairing(fixtures, index),
                      fixtures->seeds.items[index / fixtures->pairings.count]);
}

const char *fixtures_label(const Fixtures *fixtures) {
    return text_of(fixtures->setup, "label");
}

/* Whether a match of the bot against itself can start on the map. */
static bool can_start(const Fixtures *fixtures, const Contender *map, const Contender *bot, Error *error) {
    cJSON *setup = make_setup(fixtures->setup, &(Pairing){map, {bot, bot}}, 0);
    Game *game = game_create(setup, NULL, error);
    bool ok = game && game_begin(game, error);
    game_destroy(game);
    cJSON_Delete(setup);
    return ok;
}

/* Points an error that is under `from` at an item of one of the lists instead. Returns false. */
static bool blame(Error *error, const char *from, DocumentKind kind, int32_t index) {
    if (!error_unnest(error, "%s", from)) return false;
    if (kind == DOCUMENT_BOT)
        error_nest(error, "/players/%d/bot", index);
    else
        error_nest(error, "/maps/%d", index);
    return false;
}

static bool resolve_all(Fixtures *fixtures, Db *db, DocumentKind kind, const cJSON *list, Contenders *all,
                        Error *error) {
    int most = kind == DOCUMENT_BOT ? MOST_ENTRANTS : MOST_MAPS;
    if (cJSON_GetArraySize(list) > most)
        return error_set(error, ERROR_LIMIT, "the limit is %d %s", most, document_folders[kind]);
    const cJSON *reference;
    cJSON_ArrayForEach (reference, list) {
        cJSON *document = library_resolve(db, kind, reference, error);
        if (!document) return blame(error, "", kind, all->count);
        cJSON_AddItemToArray(fixtures->documents, document);
        VEC_PUSH(all, (Contender){document, text_of(document, "name"), journal_hash(document)});
    }
    return true;
}

/* Tries each bot on the first map, and then the last bot on each of the rest. */
static bool check_all(const Fixtures *fixtures, bool has_own_maps, Error *error) {
    const Contender *maps = fixtures->maps.items, *bots = fixtures->bots.items;
    for (int32_t trial = 0; trial < fixtures->bots.count + fixtures->maps.count - 1; trial++) {
        int32_t bot = MIN_OF(trial, fixtures->bots.count - 1), map = trial - bot;
        if (can_start(fixtures, &maps[map], &bots[bot], error)) continue;
        if (has_own_maps) blame(error, "/map", DOCUMENT_MAP, map);
        return blame(error, "/players/0/bot", DOCUMENT_BOT, bot);
    }
    return true;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const Contender *)left)->name, ((const Contender *)right)->name);
}

static bool make_set(Contenders *all, DocumentKind kind, Error *error) {
    qsort(all->items, (size_t)all->count, sizeof(Contender), compare_names);
    Contender *last = all->items;
    for (const Contender *next = last + 1; next < all->items + all->count; next++) {
        if (compare_names(last, next) != 0)
            *++last = *next;
        else if (!strcmp(last->hash.text, next->hash.text))
            last->plays_itself = true;
        else
            return error_set(error, ERROR_INVALID, "two different %s are named \"%s\"; give one another \"name\"",
                             document_folders[kind], last->name);
    }
    all->count = (int32_t)(last - all->items) + 1;
    return true;
}

static bool pair_up(Fixtures *fixtures, Error *error) {
    const Contender *bots = fixtures->bots.items;
    int32_t count = fixtures->bots.count;
    for (int32_t map = 0; map < fixtures->maps.count; map++)
        for (int32_t cell = 0; cell < count * count; cell++) {
            Pairing pairing = {&fixtures->maps.items[map], {&bots[cell / count], &bots[cell % count]}};
            if (pairing.bots[0] != pairing.bots[1] || pairing.bots[0]->plays_itself)
                VEC_PUSH(&fixtures->pairings, pairing);
            if (fixtures->pairings.count > MOST_FIXTURES / fixtures->seeds.count)
                return error_set(error, ERROR_LIMIT, "the limit is %d matches in a tournament", MOST_FIXTURES);
        }
    return true;
}

/* It covers all but the seeds and what is in the bots, so more seeds and an edited bot join the same standings. */
static void give_label(Fixtures *fixtures) {
    if (fixtures_label(fixtures)) return;
    cJSON *setup = make_setup(fixtures->setup, fixtures->pairings.items, 0);
    Text text = {0};
    text_format(&text, "%s %s", journal_outline_hash(setup).text, fixtures->rules_hash.text);
    cJSON_Delete(setup);
    for (int32_t i = 0; i < fixtures->maps.count; i++) text_format(&text, " %s", fixtures->maps.items[i].hash.text);
    for (int32_t i = 0; i < fixtures->bots.count; i++) text_format(&text, "\n%s", fixtures->bots.items[i].name);
    char label[32];
    snprintf(label, sizeof label, "tournament-%.8s", document_hash(text.bytes).text);
    json_put(fixtures->setup, "label", cJSON_CreateString(label));
    text_free(&text);
}

/* The setup's players lend their names and banks to the two seats. */
static bool share_setup(Fixtures *fixtures, Db *db, Error *error) {
    cJSON *setup = fixtures->setup;
    Reader reader = {setup, error, false};
    int64_t seed = json_integer(&reader, json_get(setup, "seed"), 0, UINT32_MAX, -1);
    if (!fixtures->seeds.count && seed >= 0) VEC_PUSH(&fixtures->seeds, (uint32_t)seed);
    if (!fixtures->seeds.count) seeds_parse("1-10", &fixtures->seeds, error);
    if (!json_get(setup, "players")) json_put(setup, "players", cJSON_CreateArray());
    cJSON *players = cJSON_GetObjectItemCaseSensitive(setup, "players");
    if (json_list(&reader, players, LIMIT_PLAYERS) > 2)
        json_fail(&reader, players, ERROR_INVALID, "a tournament's matches have two players");
    for (int seat = 0; seat < 2 && !reader.failed; seat++) {
        if (seat == cJSON_GetArraySize(players)) cJSON_AddItemToArray(players, cJSON_CreateObject());
        if (json_object(&reader, cJSON_GetArrayItem(players, seat), "name bot bank"))
            cJSON_DeleteItemFromObjectCaseSensitive(cJSON_GetArrayItem(players, seat), "bot");
    }
    if (reader.failed || !(fixtures->setup = plan_complete(db, setup, error))) return false;
    fixtures->rules_hash = journal_hash(json_get(setup, "rules"));
    return true;
}

bool fixtures_plan(Fixtures *fixtures, Db *db, cJSON *setup, const cJSON *bots, const cJSON *maps, Seeds seeds,
                   Error *error) {
    *fixtures = (Fixtures){.setup = setup, .documents = cJSON_CreateArray(), .seeds = seeds};
    if (maps) cJSON_DeleteItemFromObjectCaseSensitive(setup, "map");
    if (!resolve_all(fixtures, db, DOCUMENT_BOT, bots, &fixtures->bots, error) ||
        !resolve_all(fixtures, db, DOCUMENT_MAP, maps, &fixtures->maps, error))
        return false;
    for (const cJSON *document = fixtures->documents->child; document; document = document->next)
        if (!json_get(setup, "rules") && plan_rules_named(document))
            json_put(setup, "rules", cJSON_CreateString(plan_rules_named(document)));
    if (!share_setup(fixtures, db, error)) return false;
    const cJSON *map = json_get(setup, "map");
    if (!fixtures->maps.count) VEC_PUSH(&fixtures->maps, (Contender){map, text_of(map, "name"), journal_hash(map)});
    if (fixtures->bots.count < 2)
        return error_set(error, ERROR_INVALID, "a tournament needs two bots; list one twice to have it play itself");
    if (!check_all(fixtures, maps != NULL, error) || !make_set(&fixtures->bots, DOCUMENT_BOT, error) ||
        !make_set(&fixtures->maps, DOCUMENT_MAP, error) || !pair_up(fixtures, error))
        return false;
    give_label(fixtures);
    return true;
}

void fixtures_free(Fixtures *fixtures) {
    cJSON_Delete(fixtures->setup);
    cJSON_Delete(fixtures->documents);
    free(fixtures->bots.items);
    free(fixtures->maps.items);
    free(fixtures->pairings.items);
    free(fixtures->seeds.items);
}
