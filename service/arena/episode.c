#include "arena/environment.h"

#include <stdlib.h>
#include <string.h>

static int32_t count_agents(const Environment *environment) {
    return environment->sides * environment->agents;
}

void episode_init(Episode *episode, const Environment *environment) {
    size_t columns = (size_t)MAX_OF(environment->features, environment->state_features);
    *episode = (Episode){environment,
                         game_clone(environment->game),
                         memory_alloc((size_t)environment->sides * (size_t)environment->member_count, sizeof(int32_t)),
                         memory_alloc((size_t)environment->member_count, sizeof(bool)),
                         memory_alloc(columns, sizeof(Value)),
                         memory_alloc(columns, sizeof(Value)),
                         .commands = memory_alloc((size_t)count_agents(environment), sizeof(Command))};
}

void episode_free(Episode *episode) {
    for (int32_t agent = 0; agent < count_agents(episode->environment); agent++)
        free(episode->commands[agent].units.items);
    free(episode->commands);
    free(episode->given.items);
    free(episode->spare.units.items);
    free(episode->members);
    free(episode->is_there);
    free(episode->shared);
    free(episode->own);
    game_destroy(episode->game);
}

static int32_t *members_of(const Episode *episode, int32_t side) {
    return episode->members + (ptrdiff_t)side * episode->environment->member_count;
}

/* Notes which of a side's members it knows of, and gives its eyes. */
static Asker look_as(Episode *episode, int32_t side, bool fog) {
    const Environment *environment = episode->environment;
    Asker asker = {environment->players[side], .fog = fog};
    bool hides = fog && game_facts(episode->game).fog;
    for (int32_t i = 0; i < environment->member_count; i++) {
        asker.it = members_of(episode, side)[i];
        episode->is_there[i] = asker.it && (hides ? question_ask(environment->exists, episode->game, asker, NULL) != 0
                                                  : game_unit(episode->game, asker.it) != NULL);
    }
    return asker;
}

/* Makes a member of the block's slot `it`. False if that one is dead or hidden. */
static bool aim(const Episode *episode, int32_t side, const Block *block, int32_t place, Asker *asker) {
    if (block->slot < 0) return true;
    place += episode->environment->slots[block->slot].first;
    asker->it = members_of(episode, side)[place];
    return episode->is_there[place];
}

static bool holds(const Episode *episode, const Block *block, Asker asker) {
    return !block->condition || question_ask(block->condition, episode->game, asker, NULL);
}

static Value measure_now(const Episode *episode, const Measure *measure, Asker asker) {
    Value value = question_ask(measure->question, episode->game, asker, NULL);
    return measure->is_truth ? ONE * (value != 0) : value;
}

static Value score(Episode *episode, int32_t side) {
    const Blocks *terms = &episode->environment->reward;
    Asker asker = look_as(episode, side, false);
    Value sum = 0;
    for (const Block *term = terms->items; term < terms->items + terms->count; term++)
        for (int32_t place = 0; place < block_repeats(episode->environment, term); place++)
            if (aim(episode, side, term, place, &asker) && holds(episode, term, asker))
                sum += measure_now(episode, term->measures.items, asker);
    return sum;
}

static void fill_slot(Episode *episode, int32_t side, const Slot *slot) {
    Value group = question_ask(slot->group, episode->game, (Asker){episode->environment->players[side]}, NULL);
    for (int32_t i = 0; i < slot->size; i++)
        members_of(episode, side)[slot->first + i] =
            i < value_list_count(group) ? (int32_t)game_lists(episode->game)[value_list_first(group) + i] : 0;
}

bool episode_reset(Episode *episode, uint32_t seed, Error *error) {
    const Environment *environment = episode->environment;
    if (!game_reset(episode->game, seed, error)) return false;
    for (int32_t side = 0; side < environment->sides; side++) {
        for (int32_t i = 0; i < environment->slot_count; i++) fill_slot(episode, side, &environment->slots[i]);
        episode->scores[side] = score(episode, side);
    }
    return true;
}

const Unit *episode_unit(const Episode *episode, int32_t agent) {
    const Environment *environment = episode->environment;
    if (environment->agent_slot < 0) return NULL;
    int32_t place = environment->slots[environment->agent_slot].first + agent % environment->agents;
    int32_t id = members_of(episode, agent / environment->agents)[place];
    return id ? game_unit(episode->game, id) : NULL;
}

static bool is_alive(const Episode *episode, const Unit *unit) {
    return unit || episode->environment->agent_slot < 0;
}

static float scaled(const Measure *measure, Value value) {
    float number = (float)value / ONE * measure->scale;
    return number < measure->low ? measure->low : number > measure->high ? measure->high : number;
}

static void measure_shared(Episode *episode, int32_t side, const Blocks *blocks, Asker asker) {
    Value *shared = episode->shared;
    for (const Block *block = blocks->items; block < blocks->items + blocks->count; block++)
        for (int32_t place = 0; place < block_repeats(episode->environment, block); place++) {
            bool is_there = aim(episode, side, block, place, &asker);
            for (int32_t i = 0; i < block->measures.count; i++, shared++)
                if (is_there && block->measures.items[i].is_shared)
                    *shared = measure_now(episode, &block->measures.items[i], asker);
        }
}

static void measure_own(Episode *episode, const Block *block, Asker asker) {
    asker.it = asker.unit ? asker.unit->id : 0;
    for (int32_t i = 0; i < block->measures.count; i++)
        episode->own[i] =
            block->measures.items[i].is_relative ? measure_now(episode, &block->measures.items[i], asker) : 0;
}

/* It follows measure_shared. */
static void fill_row(Episode *episode, int32_t side, const Blocks *blocks, Asker asker, float *row) {
    const Value *shared = episode->shared;
    for (const Block *block = blocks->items; block < blocks->items + blocks->count; block++) {
        measure_own(episode, block, asker);
        for (int32_t place = 0; place < block_repeats(episode->environment, block); place++) {
            bool shows = aim(episode, side, block, place, &asker) && holds(episode, block, asker);
            for (int32_t i = 0; i < block->measures.count; i++, shared++) {
                const Measure *measure = &block->measures.items[i];
                *row++ = shows ? scaled(measure, (measure->is_shared ? *shared : measure_now(episode, measure, asker)) -
                                                     episode->own[i])
                               : 0;
            }
        }
    }
}

static bool propose(Episode *episode, int32_t side, const Block *block, int32_t place, Asker asker, Command *command) {
    return aim(episode, side, block, place, &asker) &&
           choice_propose(block->choices[side], episode->game, asker, command);
}

static void fill_mask(Episode *episode, int32_t side, Asker asker, bool *mask) {
    const Blocks *blocks = &episode->environment->choose;
    for (const Block *block = blocks->items; block < blocks->items + blocks->count; block++)
        for (int32_t place = 0; place < block_repeats(episode->environment, block); place++)
            *++mask = propose(episode, side, block, place, asker, &episode->spare);
}

static void observe_side(Episode *episode, int32_t side, Observation seen) {
    const Environment *environment = episode->environment;
    Asker asker = look_as(episode, side, true);
    measure_shared(episode, side, &environment->observe, asker);
    for (int32_t agent = side * environment->agents; agent < (side + 1) * environment->agents; agent++) {
        float *row = seen.features + (ptrdiff_t)agent * environment->features;
        bool *mask = seen.mask + (ptrdiff_t)agent * environment->choices;
        asker.unit = episode_unit(episode, agent);
        if ((seen.alive[agent] = is_alive(episode, asker.unit))) {
            fill_row(episode, side, &environment->observe, asker, row);
            fill_mask(episode, side, asker, mask);
        } else {
            memset(row, 0, sizeof *row * (size_t)environment->features);
            memset(mask, 0, (size_t)environment->choices);
        }
        mask[0] = true;
    }
}

void episode_observe(Episode *episode, Observation seen) {
    const Environment *environment = episode->environment;
    for (int32_t side = 0; side < environment->sides; side++) observe_side(episode, side, seen);
    Asker critic = look_as(episode, 0, false);
    measure_shared(episode, 0, &environment->state, critic);
    fill_row(episode, 0, &environment->state, critic, seen.state);
}

/* False if the choice is masked. */
static bool choose(Episode *episode, int32_t agent, Asker asker, int32_t choice) {
    const Environment *environment = episode->environment;
    const Block *block = environment->choose.items;
    int32_t place = choice - 1;
    for (; place >= block_repeats(environment, block); block++) place -= block_repeats(environment, block);
    asker.unit = episode_unit(episode, agent);
    return is_alive(episode, asker.unit) &&
           propose(episode, agent / environment->agents, block, place, asker, &episode->commands[agent]);
}

static int32_t gather_commands(Episode *episode, const int64_t *choices) {
    const Environment *environment = episode->environment;
    int32_t invalid = 0;
    Asker asker = {0};
    episode->given.count = 0;
    for (int32_t agent = 0; agent < count_agents(environment); agent++) {
        if (agent % environment->agents == 0) asker = look_as(episode, agent / environment->agents, true);
        bool gives = choices[agent] && choose(episode, agent, asker, (int32_t)choices[agent]);
        invalid += choices[agent] && !gives;
        if (gives)
            VEC_PUSH(&episode->given, episode->commands[agent]);
        else
            episode->commands[agent].action = 0;
    }
    return invalid;
}

StepEnd episode_step(Episode *episode, const int64_t *choices) {
    const Environment *environment = episode->environment;
    Game *game = episode->game;
    StepEnd end = {.invalid = gather_commands(episode, choices)};
    for (int32_t tick = 0; tick < environment->every && !game_is_over(game); tick++)
        game_tick(game, episode->given.items, tick ? 0 : episode->given.count);
    const Globals *globals = state_globals(game_state(game), 1);
    end.winner = globals->winner;
    end.terminated =
        globals->end_reason && globals->end_reason != WORD_MAX_TICKS && globals->end_reason != WORD_OUT_OF_IDS;
    for (int32_t side = 0; side < environment->sides; side++) {
        Value before = episode->scores[side];
        end.rewards[side] = (episode->scores[side] = score(episode, side)) - before;
        end.terminated |=
            environment->end && question_ask(environment->end, game, (Asker){environment->players[side]}, NULL);
    }
    end.truncated = globals->end_reason && !end.terminated;
    return end;
}
