#include "replay/memories.h"

#include <stdlib.h>

static const char *const type_titles[] = {"truth", "number", "name", "unit", "point", "group"};

/* The key is as in "@stance: name". */
bool remembered_read(const Entry *entry, const Names *names, Remembered *memory) {
    const char *key = names_text(names, entry->key), *colon = key && *key == '@' ? strstr(key, ": ") : NULL;
    int type = 0;
    while (colon && type < COUNT_OF(type_titles) && strcmp(colon + 2, type_titles[type]) != 0) type++;
    if (!colon || type == COUNT_OF(type_titles)) return false;
    Value value = (Value)((uint64_t)(uint32_t)entry->extra << 32 | (uint32_t)entry->value);
    *memory = (Remembered){.type_title = type_titles[type], .type = (ValueType)type, .value = value};
    snprintf(memory->name, sizeof memory->name, "%.*s", (int)(colon - key - 1), key + 1);
    return type != VALUE_NAME || (value >= -WORD_COUNT && value <= names->texts.count);
}

void remembered_write(const Remembered *memory, const Names *names, Writer *writer, const char *key) {
    if (memory->type == VALUE_TRUTH) {
        writer_bool(writer, key, memory->value);
    } else if (memory->type == VALUE_NUMBER) {
        writer_fixed(writer, key, memory->value);
    } else if (memory->type == VALUE_NAME) {
        writer_string(writer, key, names_text(names, (Name)memory->value));
    } else if (memory->type == VALUE_UNIT || !memory->value) {
        writer_int_or_null(writer, key, memory->value);
    } else {
        writer_array(writer, key);
        writer_fixed(writer, NULL, value_point(memory->value).x);
        writer_fixed(writer, NULL, value_point(memory->value).y);
        writer_end(writer);
    }
}

static bool is_displaced(const State *state, const Entry *entry, const Names *names) {
    const char *key = names_text(names, entry->key);
    size_t length = strcspn(key, ":") + 1;
    EACH_LINKED (const Entry, later, state, TABLE_MEMORIES, entry->next, next)
        if (later->key && !strncmp(names_text(names, later->key), key, length)) return true;
    return false;
}

static void write_group(const State *state, int32_t player, Name group, Writer *writer, const char *key) {
    Ints ids = {0};
    EACH_ROW (const Unit, unit, state, TABLE_UNITS)
        if (unit->player == player && state_entry(state, TABLE_MEMORIES, unit->memory, group)) VEC_PUSH(&ids, unit->id);
    ints_make_set(&ids);
    writer_array(writer, key);
    for (int32_t i = 0; i < ids.count; i++) writer_int(writer, NULL, ids.items[i]);
    writer_end(writer);
    free(ids.items);
}

void memories_write(const State *state, int32_t player, Link list, const Names *names, Writer *writer,
                    const char *key) {
    Remembered memory;
    writer_object(writer, key);
    EACH_LINKED (const Entry, entry, state, TABLE_MEMORIES, list, next) {
        if (!remembered_read(entry, names, &memory) || is_displaced(state, entry, names)) continue;
        if (memory.type != VALUE_GROUP)
            remembered_write(&memory, names, writer, memory.name);
        else if (player)
            write_group(state, player, entry->key, writer, memory.name);
    }
    writer_end(writer);
}

void last_seen_write(const State *state, const Player *player, const Names *names, Writer *writer) {
    writer_array(writer, "last_seen");
    EACH_LINKED (const Sighting, sighting, state, TABLE_SIGHTINGS, player->sightings, next) {
        writer_object(writer, NULL);
        writer_int(writer, "id", sighting->unit);
        writer_string(writer, "type", names_text(names, sighting->type));
        writer_int(writer, "player", sighting->player);
        writer_fixed(writer, "x", sighting->x);
        writer_fixed(writer, "y", sighting->y);
        writer_int(writer, "hp", sighting->hp);
        writer_int(writer, "tick", sighting->tick);
        writer_end(writer);
    }
    writer_end(writer);
    writer_array(writer, "scouted");
    EACH_ROW (const Lookout, square, state, TABLE_LOOKOUTS) {
        if (square->player != player->id || (!square->watched && !square->tick)) continue;
        writer_array(writer, NULL);
        writer_fixed(writer, NULL, square->x);
        writer_fixed(writer, NULL, square->y);
        writer_int(writer, NULL, square->watched ? state_tick(state) : square->tick);
        writer_end(writer);
    }
    writer_end(writer);
}
