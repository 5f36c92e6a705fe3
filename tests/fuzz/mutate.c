/* Edits to a JSON document that leave it JSON, so that most runs get past the parser. */
#include "fuzz/fuzz.h"

#include <stdlib.h>

typedef struct Place {
    cJSON *parent, *item;
} Place;

typedef VEC(Place) Places;

enum { TRIES_FOR_A_LIKE = 40 };

/* Prose is left out: no edit to it changes a match. */
static void list_places(cJSON *parent, Places *places) {
    for (cJSON *item = parent->child; item; item = item->next) {
        if (item->string && !strcmp(item->string, "about")) continue;
        VEC_PUSH(places, (Place){parent, item});
        list_places(item, places);
    }
}

static bool same_key(const cJSON *a, const cJSON *b) {
    return a->string && b->string ? !strcmp(a->string, b->string) : a->string == b->string;
}

/* Another place, if possible one under the same key, or in a list under the same key. */
static Place draw_like(const Places *places, Place like, uint32_t *random) {
    Place other = like;
    for (int i = draw(random, 4) ? TRIES_FOR_A_LIKE : 1; i; i--) {
        other = places->items[draw(random, places->count)];
        if (other.item != like.item && same_key(other.item, like.item) &&
            (like.item->string || same_key(other.parent, like.parent)))
            break;
    }
    return other;
}

static cJSON *changed(const cJSON *item, uint32_t *random) {
    if (cJSON_IsBool(item)) return cJSON_CreateBool(cJSON_IsFalse(item));
    if (!cJSON_IsString(item)) {
        double edge = draw_edge(random), values[] = {edge, edge, edge / ONE, item->valuedouble + draw(random, 7) - 3};
        return cJSON_CreateNumber(values[draw(random, COUNT_OF(values))]);
    }
    char text[LIMIT_EXPRESSION_BYTES + 2] = "";
    strncat(text, item->valuestring, sizeof text - 2);
    text[LLVMFuzzerMutate((uint8_t *)text, MAX_OF(strlen(text), 1), sizeof text - 1)] = '\0';
    return cJSON_CreateString(text);
}

static void put(Place place, cJSON *value) {
    if (place.item->string)
        cJSON_ReplaceItemInObjectCaseSensitive(place.parent, place.item->string, value);
    else
        cJSON_ReplaceItemViaPointer(place.parent, place.item, value);
}

/* Gives the place a member that one like it has, or repeats an item of a list. */
static void add(const Places *places, Place place, uint32_t *random) {
    const cJSON *model = draw_like(places, place, random).parent;
    const cJSON *member = cJSON_GetArrayItem(model, draw(random, cJSON_GetArraySize(model)));
    if (!place.item->string)
        cJSON_AddItemToArray(place.parent, cJSON_Duplicate(member, true));
    else if (member->string && !cJSON_HasObjectItem(place.parent, member->string))
        cJSON_AddItemToObject(place.parent, member->string, cJSON_Duplicate(member, true));
}

static void edit(const Places *places, uint32_t *random) {
    Place place = places->items[draw(random, places->count)];
    int32_t choice = draw(random, 8);
    if (choice == 0)
        cJSON_Delete(cJSON_DetachItemViaPointer(place.parent, place.item));
    else if (choice <= 2)
        add(places, place, random);
    else if (choice <= 4 || place.item->child)
        put(place, cJSON_Duplicate(draw_like(places, place, random).item, true));
    else
        put(place, changed(place.item, random));
}

size_t mutate_json(uint8_t *data, size_t size, size_t most, uint32_t random) {
    Places places = {0};
    cJSON *document = draw(&random, 8) ? cJSON_ParseWithLength((const char *)data, size) : NULL;
    if (document) list_places(document, &places);
    if (places.count) edit(&places, &random);
    char *text = places.count ? cJSON_PrintUnformatted(document) : NULL;
    size_t length = text ? strlen(text) : 0;
    if (length && length <= most) memcpy(data, text, length); // NOLINT(bugprone-not-null-terminated-result)
    free(text);
    free(places.items);
    cJSON_Delete(document);
    return length && length <= most ? length : LLVMFuzzerMutate(data, size, most);
}
