#include "tournament/schedule.h"

#include "play/plan.h"
#include "play/programs.h"
#include "store/library.h"
#include "tournament/standings.h"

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

/* 0 for the first seat and its team-mates, and 1 for the rest. */
static int side_of(const cJSON *players, const cJSON *player) {
    return player != players->child && !cJSON_Compare(json_get(player, "team"), json_get(players->child, "team"), true);
}

/* Whether the rest are one player, or one team. */
static bool has_two_sides(const cJSON *players) {
    const cJSON *leader = NULL, *player;
    cJSON_ArrayForEach (player, players) {
        if (!side_of(players, player)) continue;
        if (leader && !cJSON_Compare(json_get(player, "team"), json_get(leader, "team"), true)) return false;
        leader = player;
    }
    return leader;
}

/* The members have one order however the setup was put together, since its hash depends on that. */
cJSON *schedule_setup(const Schedule *schedule, const Pairing *pairing, uint32_t seed) {
    const cJSON *shared = schedule->setup;
    static const char *const first[] = {"label", "max_ticks", "clock", "fog", "victory"};
    cJSON *setup = cJSON_CreateObject(), *players = cJSON_Duplicate(json_get(shared, "players"), true);
    for (int i = 0; i < COUNT_OF(first); i++) lend(setup, first[i], json_get(shared, first[i]));
    cJSON_AddNumberToObject(setup, "seed", seed);
    cJSON_AddItemToObject(setup, "players", players);
    lend(setup, "map", pairing->map->document);
    for (cJSON *player = players->child; player; player = player->next)
        lend(player, "bot", pairing->bots[side_of(players, player)]->document);
    const cJSON *member;
    cJSON_ArrayForEach (member, shared)
        if (!cJSON_GetObjectItemCaseSensitive(setup, member->string)) lend(setup, member->string, member);
    programs_set_clock(setup);
    return setup;
}

/* Each seed starts one pairing further on, so that no shard gets the same pairing every time. */
const Pairing *schedule_pairing(const Schedule *schedule, int32_t index) {
    int32_t count = schedule->pairings.count;
    return &schedule->pairings.items[(index + index / count) % count];
}

uint32_t schedule_seed(const Schedule *schedule, int32_t index) {
    return schedule->seeds.items[index / schedule->pairings.count];
}

const char *schedule_label(const Schedule *schedule) {
    return text_of(schedule->setup, "label");
}

/* Whether a match of the bot against itself can start on the map. */
static bool can_start(const Schedule *schedule, const Contender *map, const Contender *bot, Error *error) {
    cJSON *setup = schedule_setup(schedule, &(Pairing){map, {bot, bot}}, 0);
    Game *game = game_create(setup, NULL, error);
    bool ok = game && game_begin(game, error);
    game_destroy(game);
    cJSON_Delete(setup);
    return ok;
}

/* Points an error that is under `from` at the item that gave a contender instead. Returns false. */
static bool blame(Error *error, const char *from, DocumentKind kind, const Contender *contender) {
    if (!error_unnest(error, "%s", from)) return false;
    if (contender->variant_of) error_prefix(error, "in %s, ", contender->name);
    error_nest(error,
               kind == DOCUMENT_MAP    ? "/maps/%d"
               : contender->is_entrant ? "/players/%d/bot"
                                       : "/against/%d",
               contender->place);
    return false;
}

/* With no rules given, the first document to hold or name any decides. */
static bool adopt_rules(Schedule *schedule, Db *db, const cJSON *given, const cJSON *document, Error *error) {
    const cJSON *own = library_inline_rules(given);
    if (json_get(schedule->setup, "rules") || !(own || plan_rules_named(document))) return true;
    const cJSON *reference = own ? own : json_get(document, "rules");
    cJSON *rules = library_resolve(db, DOCUMENT_RULES, reference, error);
    if (rules)
        json_put(schedule->setup, "rules", cJSON_Duplicate(reference, true));
    else
        error_nest(error, "/rules");
    cJSON_Delete(rules);
    return rules != NULL;
}

static bool resolve_all(Schedule *schedule, Db *db, DocumentKind kind, const cJSON *list, bool are_opponents,
                        Error *error) {
    Contenders *all = kind == DOCUMENT_BOT ? &schedule->bots : &schedule->maps;
    int most = kind == DOCUMENT_BOT ? MOST_ENTRANTS : MOST_MAPS;
    if (all->count + cJSON_GetArraySize(list) > most)
        return error_set(error, ERROR_LIMIT, "the limit is %d %s", most, document_folders[kind]);
    Contender next = {.is_entrant = !are_opponents, .is_opponent = are_opponents};
    for (const cJSON *reference = list ? list->child : NULL; reference; reference = reference->next, next.place++) {
        cJSON *document = library_resolve(db, kind, reference, error);
        if (!document) return blame(error, "", kind, &next);
        cJSON_AddItemToArray(schedule->documents, document);
        next.document = document;
        next.name = text_of(document, "name");
        next.hash = journal_hash(document);
        VEC_PUSH(all, next);
        if (!adopt_rules(schedule, db, reference, document, error)) return blame(error, "", kind, &next);
    }
    return true;
}

/* Tries each bot on the first map, and then the last bot on each of the rest. */
static bool check_all(const Schedule *schedule, bool has_own_maps, Error *error) {
    const Contender *maps = schedule->maps.items, *bots = schedule->bots.items;
    for (int32_t trial = 0; trial < schedule->bots.count + schedule->maps.count - 1; trial++) {
        int32_t bot = MIN_OF(trial, schedule->bots.count - 1), map = trial - bot;
        if (can_start(schedule, &maps[map], &bots[bot], error)) continue;
        if (has_own_maps) blame(error, "/map", DOCUMENT_MAP, &maps[map]);
        return blame(error, "/players/0/bot", DOCUMENT_BOT, &bots[bot]);
    }
    return true;
}

static bool meet(const Schedule *schedule, const Contender *a, const Contender *b) {
    if (!schedule->has_opponents) return a != b || a->is_listed_twice;
    return (a->is_entrant && b->is_opponent) || (a->is_opponent && b->is_entrant);
}

static bool pair_up(Schedule *schedule, Error *error) {
    const Contender *bots = schedule->bots.items;
    int32_t count = schedule->bots.count;
    for (int32_t map = 0; map < schedule->maps.count; map++)
        for (int32_t cell = 0; cell < count * count; cell++) {
            Pairing pairing = {&schedule->maps.items[map], {&bots[cell / count], &bots[cell % count]}};
            if (meet(schedule, pairing.bots[0], pairing.bots[1])) VEC_PUSH(&schedule->pairings, pairing);
            if (schedule->pairings.count > MOST_SCHEDULED_MATCHES / schedule->seeds.count)
                return error_set(error, ERROR_LIMIT, "the limit is %d matches in a tournament", MOST_SCHEDULED_MATCHES);
        }
    return schedule->pairings.count ||
           error_set(error, ERROR_INVALID, "a tournament needs two bots; list one twice to have it play itself");
}

/* It covers all but the seeds and what is in the bots, so more seeds, an edited bot and its variants join the same
 * standings. */
static void give_label(Schedule *schedule, bool are_versions) {
    if (schedule_label(schedule)) return;
    const Contender *bots = schedule->bots.items;
    cJSON *setup = schedule_setup(schedule, &(Pairing){schedule->maps.items, {bots, bots}}, 0);
    Text text = {0};
    text_format(&text, "%s %s", journal_outline_hash(setup).text, schedule->rules_hash.text);
    cJSON_Delete(setup);
    for (int32_t i = 0; i < schedule->maps.count; i++) text_format(&text, " %s", schedule->maps.items[i].hash.text);
    for (int32_t i = 0; i < schedule->bots.count; i++)
        if (bots[i].is_entrant && !are_versions) text_format(&text, "\n%s", bots[i].name);
    for (int32_t i = 0; i < schedule->bots.count; i++)
        if (bots[i].is_opponent) text_format(&text, "\n\t%s", bots[i].name);
    char label[32];
    snprintf(label, sizeof label, "%s-%.8s", are_versions ? "compare" : "tournament", document_hash(text.bytes).text);
    json_put(schedule->setup, "label", cJSON_CreateString(label));
    text_free(&text);
}

/* The setup's players lend their names, banks and teams to the seats. */
static bool share_setup(Schedule *schedule, Db *db, Error *error) {
    cJSON *setup = schedule->setup;
    Reader reader = {setup, error, false};
    int64_t seed = json_integer(&reader, json_get(setup, "seed"), 0, UINT32_MAX, -1);
    if (!schedule->seeds.count && seed >= 0) VEC_PUSH(&schedule->seeds, (uint32_t)seed);
    if (!schedule->seeds.count) seeds_parse("1-10", &schedule->seeds, error);
    if (!json_get(setup, "players")) json_put(setup, "players", cJSON_CreateArray());
    cJSON *players = cJSON_GetObjectItemCaseSensitive(setup, "players");
    int seats = json_list(&reader, players, LIMIT_PLAYERS);
    for (int seat = 0; seat < MAX_OF(seats, 2) && !reader.failed; seat++) {
        if (seat == cJSON_GetArraySize(players)) cJSON_AddItemToArray(players, cJSON_CreateObject());
        if (json_object(&reader, cJSON_GetArrayItem(players, seat), "name bot bank team"))
            cJSON_DeleteItemFromObjectCaseSensitive(cJSON_GetArrayItem(players, seat), "bot");
    }
    if (!reader.failed && !has_two_sides(players))
        json_fail(&reader, players, ERROR_INVALID, "a tournament's matches have two players, or two teams");
    if (reader.failed || !(schedule->setup = plan_complete(db, setup, error))) return false;
    schedule->rules_hash = journal_hash(json_get(setup, "rules"));
    return true;
}

static void review_bots(Schedule *schedule) {
    for (const Contender *bot = schedule->bots.items; bot < schedule->bots.items + schedule->bots.count; bot++) {
        int32_t first = schedule->warnings.count;
        game_review_document(DOCUMENT_BOT, bot->document, json_get(schedule->setup, "rules"), &schedule->warnings,
                             &(Error){0});
        for (int32_t i = first; i < schedule->warnings.count; i++)
            error_prefix(&schedule->warnings.items[i].about, "in %s, ", bot->name);
    }
}

static bool vary_all(Schedule *schedule, const Entries *entries, Error *error) {
    for (int32_t i = 0; i < entries->variations.count; i++)
        if (!contenders_vary(&schedule->bots, entries->variations.items[i], schedule->documents, error)) return false;
    return !entries->variations.count ||
           (check_all(schedule, false, error) && contenders_make_set(&schedule->bots, DOCUMENT_BOT, false, error));
}

bool schedule_plan(Schedule *schedule, Db *db, cJSON *setup, const Entries *entries, Seeds seeds, Error *error) {
    *schedule =
        (Schedule){.setup = setup, .documents = cJSON_CreateArray(), .seeds = seeds, .has_opponents = entries->against};
    if (entries->maps) cJSON_DeleteItemFromObjectCaseSensitive(setup, "map");
    if (!resolve_all(schedule, db, DOCUMENT_BOT, entries->bots, false, error) ||
        !resolve_all(schedule, db, DOCUMENT_BOT, entries->against, true, error) ||
        !resolve_all(schedule, db, DOCUMENT_MAP, entries->maps, false, error))
        return false;
    if (!share_setup(schedule, db, error)) return false;
    const cJSON *map = json_get(setup, "map");
    if (!schedule->maps.count) VEC_PUSH(&schedule->maps, (Contender){map, text_of(map, "name"), journal_hash(map)});
    if (!check_all(schedule, entries->maps != NULL, error) ||
        !contenders_make_set(&schedule->bots, DOCUMENT_BOT, entries->are_versions, error) ||
        !contenders_make_set(&schedule->maps, DOCUMENT_MAP, false, error))
        return false;
    give_label(schedule, entries->are_versions);
    if (!vary_all(schedule, entries, error) || !pair_up(schedule, error)) return false;
    review_bots(schedule);
    return true;
}

const Contender *schedule_entrant(const Schedule *schedule, int32_t place) {
    DocumentHash hash = journal_hash(cJSON_GetArrayItem(schedule->documents, place));
    const Contender *bot = schedule->bots.items;
    while (strcmp(bot->hash.text, hash.text) != 0) bot++;
    return bot;
}

void schedule_free(Schedule *schedule) {
    cJSON_Delete(schedule->setup);
    cJSON_Delete(schedule->documents);
    free(schedule->bots.items);
    free(schedule->maps.items);
    free(schedule->pairings.items);
    free(schedule->seeds.items);
    free(schedule->warnings.items);
}
