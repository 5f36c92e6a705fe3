/* Why a unit, or a player's bot, does not begin an action. docs/questions.md gives the shape. */
#pragma once

#include "base/writer.h"
#include "debrief/warning.h"
#include "store/db.h"

typedef struct WhyNotRequest {
    int64_t unit; /* 0 to ask of the player */
    int32_t player;
    const char *action, *type; /* the type may be NULL */
    int32_t target;
    int32_t tick, from, to; /* each is -1 if it is not given. With `from` or `to`, a bot's obstacles are counted */
    bool with_checks;
} WhyNotRequest;

bool why_not_write(Db *db, int64_t match, const WhyNotRequest *request, Writer *writer, Warnings *warnings,
                   Error *error);
