#include "replay/memories.h"

static const char *const type_titles[] = {"truth", "number", "name", "unit", "point"};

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

void memories_write(const State *state, Link list, const Names *names, Writer *writer, const char *key) {
    Remembered memory;
    writer_object(writer, key);
    EACH_LINKED (const Entry, entry, state, TABLE_MEMORIES, list, next)
        if (remembered_read(entry, names, &memory) && !is_displaced(state, entry, names))
            remembered_write(&memory, names, writer, memory.name);
    writer_end(writer);
}
