#include "play/programs.h"

#include "base/json_edit.h"

#include <stdlib.h>

void programs_free(Programs *programs) {
    for (int32_t i = 0; i < programs->list.count; i++) free(programs->list.items[i].name);
    free(programs->list.items);
}

const Program *programs_find(const Programs *programs, const cJSON *bot) {
    const char *name = json_get(bot, "program") ? cJSON_GetStringValue(json_get(bot, "name")) : NULL;
    for (int32_t i = 0; name && i < programs->list.count; i++)
        if (!strcmp(programs->list.items[i].name, name)) return &programs->list.items[i];
    return NULL;
}

uint32_t programs_seats(const Programs *programs, const cJSON *setup) {
    uint32_t seats = 0, bit = 1;
    const cJSON *player;
    cJSON_ArrayForEach (player, json_get(setup, "players")) {
        bit <<= 1;
        if (programs && programs_find(programs, json_get(player, "bot"))) seats |= bit;
    }
    return seats;
}

void programs_set_clock(cJSON *setup) {
    const cJSON *player;
    cJSON_ArrayForEach (player, json_get(setup, "players"))
        if (json_get(json_get(player, "bot"), "program")) json_put(setup, "clock", cJSON_CreateString("lockstep"));
}
