#include "sql/rows.h"

#include "base/writer.h"
#include "debrief/limits.h"
#include "replay/memories.h"
#include "replay/state_facts.h"
#include "replay/unit_columns.h"

static void add_number(Rows *rows, bool applies, int64_t number) {
    VEC_PUSH(&rows->cells, (Cell){applies ? CELL_INTEGER : CELL_NULL, number});
}

static void add_int(Rows *rows, int64_t number) {
    add_number(rows, true, number);
}

static void add_id(Rows *rows, int32_t id) {
    add_number(rows, id != 0, id);
}

static void add_fixed(Rows *rows, bool applies, int64_t thousandths) {
    VEC_PUSH(&rows->cells, (Cell){applies ? CELL_THOUSANDTHS : CELL_NULL, thousandths});
}

static void add_text(Rows *rows, const char *text) {
    VEC_PUSH(&rows->cells, (Cell){text ? CELL_TEXT : CELL_NULL, .text = text});
}

static void add_name(Rows *rows, Name name) {
    add_text(rows, names_text(rows->names, name));
}

#define ARGUMENT_COLUMNS "target_id INT, x REAL, y REAL, type TEXT, amount INT"

static void add_arguments(Rows *rows, Arguments arguments) {
    add_id(rows, arguments.target);
    add_fixed(rows, arguments.has_point, arguments.x);
    add_fixed(rows, arguments.has_point, arguments.y);
    add_name(rows, arguments.type);
    add_id(rows, arguments.amount);
}

#define TYPE_INT " INT"
#define TYPE_FIXED " REAL"
#define TYPE_NAME " TEXT"
#define X(name, kind, audience, state, sql, frames, when, value) COLUMN_IF_##sql(", " #name TYPE_##kind)
static const char unit_columns[] = UNIT_COLUMNS(X);
#undef X

#define X(name, kind, audience, state, sql, frames, when, value) COLUMN_IF_##sql(COLUMN_FOR_##audience(false), )
static const bool plain_unit_columns[] = {UNIT_COLUMNS(X)};
#undef X

#define ADD_INT(applies, value) add_number(rows, applies, value)
#define ADD_FIXED(applies, value) add_fixed(rows, applies, value)
#define ADD_NAME(applies, value) add_name(rows, (applies) ? (Name)(value) : 0)

static void unit_row(Rows *rows, const Unit *unit) {
    const State *state = rows->state;
    int64_t cell;
#define X(name, kind, audience, in_state, sql, frames, when, value)               \
    COLUMN_IF_##sql(cell = COLUMN_FOR_##audience(rows->is_checked) ? (value) : 0; \
                    ADD_##kind(COLUMN_WHEN_##when(cell), cell);)
    UNIT_COLUMNS(X)
#undef X
}

#define STACK_COLUMNS                                                                                             \
    ", unit_id INT, level TEXT, player INT, family_id INT, channel TEXT, depth INT, action_id INT, action TEXT, " \
    "status TEXT, pushed_tick INT, push_reason TEXT, priority INT, parent_action_id INT, command_id "             \
    "INT, " ARGUMENT_COLUMNS

typedef struct Owner {
    int32_t player, family, unit;
} Owner;

static void frame_row(Rows *rows, Owner owner, const Frame *frame, const char *status) {
    add_id(rows, owner.unit);
    add_text(rows, owner.unit ? "unit" : owner.family ? "family" : "faction");
    add_int(rows, owner.player);
    add_id(rows, owner.family);
    add_name(rows, frame->channel);
    add_number(rows, frame->started, frame->depth);
    add_int(rows, frame->id);
    add_name(rows, frame->action);
    add_text(rows, status);
    add_id(rows, frame->started);
    add_name(rows, frame->started ? frame->cause : 0);
    add_int(rows, frame->priority);
    add_id(rows, frame->parent);
    add_id(rows, frame->command);
    add_arguments(rows, ARGUMENTS_OF(frame));
}

/* Bottom first. All beneath the topmost task's root belongs to tasks that it has interrupted. */
static void stack_rows(Rows *rows, Owner owner, Link top) {
    const Frame *frames[LIMIT_STACK_DEPTH];
    int count = 0, root = LIMIT_STACK_DEPTH;
    EACH_LINKED (const Frame, frame, rows->state, TABLE_FRAMES, top, next) {
        if (frame->is_root) root = MIN_OF(root, count);
        if (count < LIMIT_STACK_DEPTH) frames[count++] = frame;
    }
    while (count--) frame_row(rows, owner, frames[count], !count ? "running" : count <= root ? "waiting" : "suspended");
}

static void job_rows(Rows *rows, Owner owner, Link jobs) {
    EACH_LINKED (const Job, job, rows->state, TABLE_JOBS, jobs, next) stack_rows(rows, owner, job->top);
}

static void faction_stacks(Rows *rows, const Player *player) {
    job_rows(rows, (Owner){player->id}, player->jobs);
}

static void family_stacks(Rows *rows, const Family *family) {
    job_rows(rows, (Owner){family->player, family->number}, family->jobs);
}

static void unit_stacks(Rows *rows, const Unit *unit) {
    Owner owner = {unit->player, unit_family_number(rows->state, unit), unit->id};
    stack_rows(rows, owner, unit->body);
    stack_rows(rows, owner, unit->aux);
    stack_rows(rows, owner, unit->work);
    EACH_LINKED (const Frame, task, rows->state, TABLE_FRAMES, unit->pending, next)
        frame_row(rows, owner, task, "pending");
}

#define BLOB_COLUMNS                                                                                       \
    ", unit_id INT, blob_id INT, player INT, size INT, position INT, command_id INT, action TEXT, status " \
    "TEXT, " ARGUMENT_COLUMNS

static void order_rows(Rows *rows, const Unit *member, const Blob *blob, bool in_line) {
    static const Name statuses[STANDING_COUNT] = {WORD_QUEUED, WORD_PROCESSING, WORD_COMPLETED};
    int32_t position = 0;
    EACH_LINKED (const Listing, listing, rows->state, TABLE_LISTINGS, in_line ? blob->line : blob->interrupts, next) {
        const Order *order = state_orders(rows->state, listing->order);
        add_int(rows, member->id);
        add_int(rows, blob->id);
        add_int(rows, blob->player);
        add_int(rows, blob->size);
        add_number(rows, in_line, position++);
        add_int(rows, order->id);
        add_name(rows, order->action);
        add_name(rows, statuses[state_standing(rows->state, member, listing, in_line)]);
        add_arguments(rows, ARGUMENTS_OF(order));
    }
}

static void member_rows(Rows *rows, const Unit *unit) {
    const Blob *blob = state_blobs(rows->state, unit->blob);
    if (!blob) return;
    order_rows(rows, unit, blob, true);
    order_rows(rows, unit, blob, false);
}

#define PLAYER_COLUMNS                                                                                          \
    ", player INT, bank TEXT, upgrades TEXT, units INT, buildings INT, sites INT, resigned INT, start_x REAL, " \
    "start_y "                                                                                                  \
    "REAL"

static void add_json(Rows *rows, Writer *writer) {
    writer_end(writer);
    add_text(rows, arena_copy_text(&rows->texts, writer->text->bytes));
    text_free(writer->text);
}

static void add_holdings(Rows *rows, const Player *player) {
    Writer bank = {.text = &(Text){0}}, upgrades = {.text = &(Text){0}};
    writer_object(&bank, NULL);
    EACH_LINKED (const Entry, stock, rows->state, TABLE_STOCKS, player->stock, next)
        if (stock->key)
            writer_int(&bank, names_text(rows->names, stock->key), state_bank(rows->state, player, stock->key));
    add_json(rows, &bank);
    writer_array(&upgrades, NULL);
    EACH_LINKED (const Entry, upgrade, rows->state, TABLE_UPGRADES, player->upgrades, next)
        if (upgrade->value > 0) writer_string(&upgrades, NULL, names_text(rows->names, upgrade->key));
    add_json(rows, &upgrades);
}

static void player_row(Rows *rows, const Player *player) {
    int32_t units = 0, buildings = 0, sites = 0;
    EACH_ROW (const Unit, unit, rows->state, TABLE_UNITS)
        if (unit->player == player->id) ++*(unit->site ? &sites : unit->kind == WORD_BUILDING ? &buildings : &units);
    add_int(rows, player->id);
    add_holdings(rows, player);
    add_int(rows, units);
    add_int(rows, buildings);
    add_int(rows, sites);
    add_int(rows, player->resigned);
    add_fixed(rows, true, player->start_x);
    add_fixed(rows, true, player->start_y);
}

#define MEMORY_COLUMNS ", unit_id INT, player INT, name TEXT, type TEXT, value ANY, memory_id INT"

/* As in decision_steps. */
static void add_remembered(Rows *rows, const Remembered *memory) {
    if (memory->type == VALUE_NAME) {
        add_name(rows, (Name)memory->value);
    } else if (memory->type == VALUE_NUMBER) {
        VEC_PUSH(&rows->cells, memory->value % ONE ? (Cell){CELL_THOUSANDTHS, memory->value}
                                                   : (Cell){CELL_INTEGER, memory->value / ONE});
    } else if (memory->type != VALUE_POINT || !memory->value) {
        add_number(rows, memory->type == VALUE_TRUTH || memory->value, memory->value);
    } else {
        Text point = {0};
        remembered_write(memory, rows->names, &(Writer){.text = &point}, NULL);
        add_text(rows, arena_copy_text(&rows->texts, point.bytes));
        text_free(&point);
    }
}

static void memory_rows(Rows *rows, Owner owner, Link list) {
    Remembered memory;
    EACH_LINKED (const Entry, entry, rows->state, TABLE_MEMORIES, list, next) {
        if (!remembered_read(entry, rows->names, &memory) || (memory.type == VALUE_GROUP && !owner.unit)) continue;
        if (memory.type == VALUE_GROUP) memory.value = owner.unit;
        add_id(rows, owner.unit);
        add_int(rows, owner.player);
        add_text(rows, arena_copy_text(&rows->texts, memory.name));
        add_text(rows, memory.type_title);
        add_remembered(rows, &memory);
        add_int(rows, entry->id);
    }
}

static void faction_memories(Rows *rows, const Player *player) {
    memory_rows(rows, (Owner){player->id}, player->memory);
}

static void unit_memories(Rows *rows, const Unit *unit) {
    memory_rows(rows, (Owner){.player = unit->player, .unit = unit->id}, unit->memory);
}

#define STAT_COLUMNS ", unit_id INT, player INT, stat TEXT, value REAL, min REAL, max REAL, rate REAL, stat_id INT"

static void stat_rows(Rows *rows, Owner owner, Link list) {
    EACH_LINKED (const Stat, stat, rows->state, TABLE_STATS, list, next) {
        add_id(rows, owner.unit);
        add_int(rows, owner.player);
        add_name(rows, stat->key);
        add_fixed(rows, true, stat_at(stat, state_tick(rows->state)));
        add_fixed(rows, true, stat->low);
        add_fixed(rows, true, stat->high);
        add_fixed(rows, true, stat->rate);
        add_int(rows, stat->id);
    }
}

static void player_stats(Rows *rows, const Player *player) {
    stat_rows(rows, (Owner){player->id}, player->stats);
}

static void unit_stats(Rows *rows, const Unit *unit) {
    stat_rows(rows, (Owner){.player = unit->player, .unit = unit->id}, unit->stats);
}

#define STATUS_COLUMNS                                                                                             \
    ", unit_id INT, player INT, status TEXT, stacks INT, since_tick INT, until_tick INT, source_id INT, cause_id " \
    "INT, status_id INT"

static void status_rows(Rows *rows, const Unit *unit) {
    EACH_LINKED (const Status, status, rows->state, TABLE_STATUSES, unit->statuses, next) {
        add_int(rows, unit->id);
        add_int(rows, unit->player);
        add_name(rows, status->key);
        add_int(rows, status->value);
        add_int(rows, status->since);
        add_id(rows, status->until);
        add_id(rows, status->source);
        add_id(rows, status->occasion);
        add_int(rows, status->id);
    }
}

#define PROJECTILE_COLUMNS                                                                                           \
    ", occasion_id INT, weapon TEXT, player INT, source_id INT, target_id INT, x REAL, y REAL, goal_x REAL, goal_y " \
    "REAL, fired_tick INT"

static void projectile_row(Rows *rows, const Projectile *projectile) {
    add_int(rows, projectile->id);
    add_name(rows, projectile->weapon);
    add_int(rows, projectile->player);
    add_id(rows, projectile->source);
    add_id(rows, projectile->target);
    add_fixed(rows, true, projectile->x);
    add_fixed(rows, true, projectile->y);
    add_fixed(rows, true, projectile->goal_x);
    add_fixed(rows, true, projectile->goal_y);
    add_int(rows, projectile->fired);
}

const TableFunction table_functions[] = {
    {"units_at", "unit_id", .columns = unit_columns, .plain_columns = plain_unit_columns, .of_unit = unit_row},
    {"unit_track", "unit_id", .follows_unit = true, .columns = unit_columns, .plain_columns = plain_unit_columns,
     .of_unit = unit_row},
    {"stacks_at", "action_id", .columns = STACK_COLUMNS, .of_player = faction_stacks, .of_family = family_stacks,
     .of_unit = unit_stacks},
    {"blobs_at", "unit_id, command_id", .columns = BLOB_COLUMNS, .of_unit = member_rows},
    {"players_at", "player", .columns = PLAYER_COLUMNS, .of_player = player_row},
    {"memory_at", "memory_id", .columns = MEMORY_COLUMNS, .of_player = faction_memories, .of_unit = unit_memories},
    {"stats_at", "stat_id", .columns = STAT_COLUMNS, .of_player = player_stats, .of_unit = unit_stats},
    {"statuses_at", "status_id", .columns = STATUS_COLUMNS, .of_unit = status_rows},
    {"projectiles_at", "occasion_id", .columns = PROJECTILE_COLUMNS, .of_projectile = projectile_row},
    {0},
};
