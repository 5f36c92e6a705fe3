#include "base/json_edit.h"
#include "store/journal.h"
#include "store/library.h"
#include "trial/shrink_parts.h"

#include <stdlib.h>

static int compare_ids(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

static Ints list_pieces(const Shrink *shrink, PieceKind kind, bool gone) {
    Ints ids = {0};
    VEC_RESERVE(&ids, 1);
    for (int32_t i = 0; i < shrink->pieces.count; i++)
        if (shrink->pieces.items[i].kind == kind && shrink->pieces.items[i].is_gone == gone)
            VEC_PUSH(&ids, shrink->pieces.items[i].id);
    ints_make_set(&ids);
    return ids;
}

static const int32_t *find_id(const Ints *ids, const cJSON *id) {
    return bsearch(&id->valueint, ids->items, (size_t)ids->count, sizeof(int32_t), compare_ids);
}

/* Takes the units that are gone out of its list, and gives an input that it cancels its new id. One that would then
 * address nobody stays as it was. */
static cJSON *draft_input(cJSON *copy, const Ints *gone_units, const Ints *inputs) {
    const cJSON *step;
    cJSON_ArrayForEach (step, json_get(json_get(copy, "decision"), "steps"))
        if (json_get(step, "do")) draft_input((cJSON *)json_get(step, "do"), gone_units, inputs);
    cJSON *units = cJSON_CreateArray();
    const cJSON *unit, *cancelled = json_get(copy, "input");
    cJSON_ArrayForEach (unit, json_get(copy, "units"))
        if (!find_id(gone_units, unit)) cJSON_AddItemToArray(units, cJSON_Duplicate(unit, false));
    if (units->child)
        json_put(copy, "units", units);
    else
        cJSON_Delete(units);
    const int32_t *place = cancelled ? find_id(inputs, cancelled) : NULL;
    if (cancelled)
        json_put(copy, "input", cJSON_CreateNumber(place ? (double)(place - inputs->items + 1) : inputs->count + 1));
    return copy;
}

static cJSON *draft_setup(const Shrink *shrink, const Ints *gone_units) {
    cJSON *setup = cJSON_Duplicate(shrink->setup, true);
    for (const Piece *piece = shrink->pieces.items; piece < shrink->pieces.items + shrink->pieces.count; piece++)
        if (piece->kind == PIECE_BOT && piece->is_gone)
            cJSON_DeleteItemFromObjectCaseSensitive(cJSON_GetArrayItem(json_get(setup, "players"), piece->id - 1),
                                                    "bot");
    Game *game = game_clone(shrink->game);
    game_remove_units(game, gone_units->items, gone_units->count);
    json_put(setup, "state", game_keep_state(game));
    game_destroy(game);
    return setup;
}

cJSON *shrink_draft(const Shrink *shrink, int32_t last_tick) {
    Ints gone_units = list_pieces(shrink, PIECE_UNIT, true), kept_inputs = list_pieces(shrink, PIECE_INPUT, false);
    cJSON *draft = cJSON_CreateObject(), *expectation = cJSON_CreateObject();
    json_put(draft, "about", cJSON_CreateString(""));
    json_put(expectation, "never", cJSON_Duplicate(shrink->when, true));
    cJSON_AddItemToArray(cJSON_AddArrayToObject(draft, "expect"), expectation);
    json_put(draft, "ticks", cJSON_CreateNumber(last_tick - shrink->start));
    cJSON *inputs = cJSON_AddArrayToObject(draft, "inputs");
    for (const Piece *piece = shrink->pieces.items; piece < shrink->pieces.items + shrink->pieces.count; piece++)
        if (piece->kind == PIECE_INPUT && !piece->is_gone)
            cJSON_AddItemToArray(inputs, draft_input(cJSON_Duplicate(piece->command, true), &gone_units, &kept_inputs));
    json_put(draft, "setup", draft_setup(shrink, &gone_units));
    free(gone_units.items);
    free(kept_inputs.items);
    return draft;
}

/* A shipped document is the same everywhere; a stored one may not be. */
static void name_document(cJSON *holder, DocumentKind kind, const char *given_name) {
    const cJSON *document = json_get(holder, document_titles[kind]);
    const char *name = given_name ? given_name : cJSON_GetStringValue(json_get(document, "name"));
    cJSON *shipped = name && !given_name ? library_resolve_name(NULL, kind, name, &(Error){0}) : NULL;
    if (document && (given_name || (shipped && !strcmp(journal_hash(shipped).text, journal_hash(document).text))))
        json_put(holder, document_titles[kind], cJSON_CreateString(name));
    cJSON_Delete(shipped);
}

void shrink_name_documents(const Shrink *shrink, cJSON *draft) {
    cJSON *setup = cJSON_GetObjectItemCaseSensitive(draft, "setup"), *player;
    const StandIn *bot = shrink->request->bots;
    name_document(setup, DOCUMENT_RULES, shrink->request->rules.name);
    name_document(setup, DOCUMENT_MAP, NULL);
    cJSON_ArrayForEach (player, json_get(setup, "players")) name_document(player, DOCUMENT_BOT, bot++->name);
}
