#include "faction/faction.h"

#include "action/manager.h"

static Actor actor_of_job(const Actor *group, Job *job) {
    Actor actor = *group;
    actor.top = &job->top;
    return actor;
}

static void sweep(const Actor *group) {
    Link *link = group_jobs(group);
    for (Job *job; (job = state_jobs(group->world->state, *link));) {
        if (job->top) {
            link = &job->next;
            continue;
        }
        *link = job->next;
        world_remove_row(group->world, TABLE_JOBS, job->link);
    }
}

bool faction_has_room(const Actor *group) {
    int32_t count = 0;
    EACH_LINKED (const Job, job, group->world->state, TABLE_JOBS, *group_jobs(group), next) count++;
    return count < LIMIT_JOBS;
}

void faction_start(const Actor *group, const Task *task) {
    Link *link = group_jobs(group);
    while (*link) link = &state_jobs(group->world->state, *link)->next;
    Job *job = world_add_row(group->world, TABLE_JOBS);
    *link = job->link;
    if (group->family)
        holders_note(&group->world->holders, task->command, task->input, HOLDER_FAMILY, group->family->link);
    Actor actor = actor_of_job(group, job);
    stack_start(&actor, task_create(group->world, task), true);
}

int32_t faction_end(const Actor *group, bool (*chosen)(const Frame *root, const void *context), const void *context,
                    Name reason) {
    int32_t count = 0;
    EACH_LINKED (Job, job, group->world->state, TABLE_JOBS, *group_jobs(group), next) {
        Frame *root = frame_root(group->world->state, job->top);
        if (!root || !chosen(root, context)) continue;
        Actor actor = actor_of_job(group, job);
        stack_cut(&actor, root, reason);
        count++;
    }
    sweep(group);
    return count;
}

int32_t faction_end_all(World *world, int32_t player, bool (*chosen)(const Frame *root, const void *context),
                        const void *context, Name reason) {
    Actor group = actor_of_group(world, player, NULL);
    int32_t count = faction_end(&group, chosen, context, reason);
    EACH_ROW (Family, family, world->state, TABLE_FAMILIES) {
        group.family = family;
        if (family->player == player) count += faction_end(&group, chosen, context, reason);
    }
    return count;
}

static bool is_running(const Actor *group, Name action) {
    EACH_LINKED (const Job, job, group->world->state, TABLE_JOBS, *group_jobs(group), next)
        if (frame_root(group->world->state, job->top)->action == action) return true;
    return false;
}

static void try_reflexes(const Actor *group) {
    Reflexes reflexes = group->world->rules->family_reflexes;
    for (int32_t i = 0; i < reflexes.count; i++) {
        Task task;
        if (!is_running(group, reflexes.items[i]->action->name) && reflex_fires(group, reflexes.items[i], &task) &&
            faction_has_room(group))
            faction_start(group, &task);
    }
}

static void run_jobs(const Actor *group) {
    EACH_LINKED (Job, job, group->world->state, TABLE_JOBS, *group_jobs(group), next) {
        Actor actor = actor_of_job(group, job);
        stack_run(&actor);
    }
    sweep(group);
}

void faction_run(World *world, int32_t player) {
    Actor group = actor_of_group(world, player, NULL);
    run_jobs(&group);
    EACH_ROW (Family, family, world->state, TABLE_FAMILIES) {
        if (family->player != player) continue;
        group.family = family;
        if (family->size) try_reflexes(&group);
        run_jobs(&group);
    }
}
