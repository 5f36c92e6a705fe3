#include "ask/watch.h"

#include <stdlib.h>

void watch_free(Watch *watch) {
    void *blocks[] = {watch->streaks.items, watch->ended.items,  watch->asked.items, watch->holding.items,
                      watch->ready.items,   watch->owners.items, watch->spare.items};
    for (int i = 0; i < COUNT_OF(blocks); i++) free(blocks[i]);
    *watch = (Watch){watch->when};
}

static void ask_of(Watch *watch, Game *game, int32_t unit, Ints *holding) {
    Asker asker;
    if (!when_asker(watch->when, game, (EventOwner){unit}, &asker)) return;
    VEC_PUSH(&watch->asked, unit);
    if (question_ask(watch->when->question, game, asker, NULL)) VEC_PUSH(holding, unit);
}

static void ask_of_units(Watch *watch, Game *game, Ints *holding) {
    if (watch->when->unit) {
        ask_of(watch, game, watch->when->unit, holding);
        return;
    }
    EACH_ROW (const Unit, unit, game_state(game), TABLE_UNITS) ask_of(watch, game, unit->id, holding);
}

/* Which units will have an event is not known yet, so it is asked of all. One that speaks of no unit is asked once for
 * each player. */
void watch_before(Watch *watch, Game *game) {
    const When *when = watch->when;
    if (!when->has_event || !when->question) return;
    watch->asked.count = watch->ready.count = 0;
    watch->ready_players = 0;
    bool needs_unit = false;
    for (int32_t player = 0; player <= game_facts(game).players; player++) {
        Asker asker;
        needs_unit |= !when_asker(when, game, (EventOwner){0, player}, &asker);
        watch->ready_players |= (uint32_t)when_holds_for(when, game, (EventOwner){0, player}) << player;
    }
    if (needs_unit) ask_of_units(watch, game, &watch->ready);
    ints_make_set(&watch->ready);
}

static int compare_ids(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

static bool was_ready(const Watch *watch, EventOwner owner) {
    return !watch->when->question || watch->ready_players >> owner.player & 1 ||
           (watch->ready.count &&
            bsearch(&owner.unit, watch->ready.items, (size_t)watch->ready.count, sizeof(int32_t), compare_ids));
}

void watch_after(Watch *watch, Game *game, int64_t match, int64_t seq) {
    const When *when = watch->when;
    watch->asked.count = watch->owners.count = 0;
    if (when->has_event)
        event_test_run(&when->event, game, match, seq, &watch->owners);
    else if (when->of || when->unit)
        ask_of_units(watch, game, &watch->holding);
    else
        ask_of(watch, game, 0, &watch->holding);
    for (int32_t i = 0; i < watch->owners.count; i++)
        if (was_ready(watch, watch->owners.items[i])) VEC_PUSH(&watch->holding, watch->owners.items[i].unit);
    watch_close_tick(watch, state_tick(game_state(game)));
}

void watch_tick(Watch *watch, Game *game, InputQueue *inputs) {
    watch_before(watch, game);
    input_queue_tick(inputs, game);
    watch_after(watch, game, 0, 0);
}

void watch_close_tick(Watch *watch, int32_t tick) {
    Streaks old = watch->streaks;
    ints_make_set(&watch->holding);
    watch->streaks = watch->spare;
    watch->streaks.count = watch->ended.count = 0;
    int32_t at = 0;
    for (int32_t i = 0; i < watch->holding.count; i++) {
        Streak streak = {watch->holding.items[i], tick};
        while (at < old.count && old.items[at].unit < streak.unit) VEC_PUSH(&watch->ended, old.items[at++]);
        if (at < old.count && old.items[at].unit == streak.unit && tick == watch->tick + 1) streak = old.items[at++];
        VEC_PUSH(&watch->streaks, streak);
    }
    while (at < old.count) VEC_PUSH(&watch->ended, old.items[at++]);
    watch->spare = old;
    watch->holding.count = 0;
    watch->tick = tick;
}

const Streak *watch_hit(const Watch *watch) {
    const Streak *first = NULL;
    for (int32_t i = 0; i < watch->streaks.count; i++) {
        const Streak *streak = &watch->streaks.items[i];
        if (watch_counts(watch, streak, watch->tick) && (!first || streak->since < first->since)) first = streak;
    }
    return first;
}

const Event *watch_tell_event(const Watch *watch, const Game *game, int32_t unit, Text *text) {
    for (int32_t i = 0; i < watch->owners.count; i++)
        if (watch->owners.items[i].unit == unit && was_ready(watch, watch->owners.items[i]))
            return event_test_tell(&watch->when->event, game, watch->owners.items[i], text);
    return NULL;
}

int64_t watch_work(const Watch *watch, const Game *game) {
    const When *when = watch->when;
    int64_t askers = when->of ? 0 : 1;
    Asker asker;
    if (when->of)
        EACH_ROW (const Unit, unit, game_state(game), TABLE_UNITS)
            askers += when_asker(when, game, (EventOwner){unit->id}, &asker);
    return when->question ? askers * question_work(when->question, game) : 0;
}
