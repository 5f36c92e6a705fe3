/* Turns a tick's events into rows. */
#pragma once

#include "store/paths.h"

/* Every event has the next seq, save the answers to a command, which belong to it. */
static inline bool event_has_seq(const Event *event) {
    return event->kind != EVENT_ANSWER;
}

/* `seq` is that of the last event before these. Gives that of the last of them. */
int64_t history_add(Batch *batch, Paths *paths, const Events *events, int32_t tick, int64_t seq);
