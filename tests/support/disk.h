/* A SQLite VFS whose writes or syncs fail on cue. It serves this process alone, on any thread. */
#pragma once

#include <stdbool.h>

typedef struct Ailment {
    bool in_sync; /* or else in a write */
    bool lasts;   /* every later call of that kind fails too */
    int result;   /* SQLite's code, */
    int cause;    /* and the errno behind it */
    bool kills;   /* the process dies there instead */
} Ailment;

/* Makes it the default VFS. Call it before a database is opened. */
void disk_install(void);

/* Lets `sound_calls` succeed, and fails the next. */
void disk_fail(const Ailment *ailment, int sound_calls);

/* How many calls have failed since disk_fail. */
int disk_failures(void);

/* Gives disk_failures, and fails no more. */
int disk_heal(void);

/* How many syncs of any file have succeeded. */
int disk_syncs(void);
