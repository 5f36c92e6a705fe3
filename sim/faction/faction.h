/* The actions of factions and families. Each runs on a stack of its own, called a job. */
#pragma once

#include "action/stack.h"

/* With no family, the faction's. */
static inline Actor actor_of_group(World *world, int32_t player, Family *family) {
    return (Actor){.world = world, .player = player, .family = family};
}

static inline Link *group_jobs(const Actor *group) {
    return group->family ? &group->family->jobs : &world_player(group->world, group->player)->jobs;
}

bool faction_has_room(const Actor *group);
void faction_start(const Actor *group, const Task *task);

/* Ends those of a group's jobs whose root is `chosen`, and says how many they were. */
int32_t faction_end(const Actor *group, bool (*chosen)(const Frame *root, const void *context), const void *context,
                    Name reason);

/* The same for a faction and all its families. */
int32_t faction_end_all(World *world, int32_t player, bool (*chosen)(const Frame *root, const void *context),
                        const void *context, Name reason);

/* A tick of the faction's jobs, then of each family's reflexes and jobs. */
void faction_run(World *world, int32_t player);

extern const Step group_steps[];
