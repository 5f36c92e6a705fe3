/* Whether long work should go on: whoever waits for it may leave, or its time may run out. */
#pragma once

#include "debrief/error.h"

#include <stddef.h>

typedef struct Patience {
    bool (*holds)(void *context, Error *error); /* any thread may call it; it should be quick */
    void *context;
} Patience;

/* A NULL patience never ends. */
static inline bool patience_holds(const Patience *patience, Error *error) {
    return !patience || patience->holds(patience->context, error);
}
