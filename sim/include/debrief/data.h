/* Files that are built into the program. */
#pragma once

#include <stddef.h>

typedef struct Asset {
    const char *path;
    const char *bytes; /* followed by a NUL */
    size_t size;
} Asset;

/* The rules, maps and bots of sim/data, at paths like "rules/skirmish.json". Sorted by path, and
 * ended by a NULL one. */
extern const Asset shipped_documents[];
