/* Which actions can lead to another, by pushing or dealing it. */
#pragma once

#include "debrief/obstacles.h"
#include "rules/rules.h"

/* A flag for each of the rules' meanings; the action's own is set. The caller frees it. */
bool *leads_find(const Rules *rules, Name action);

static inline bool leads_has(const bool *leads, const Action *action) {
    return action && leads[action->name + WORD_COUNT];
}

#define EACH_MEANING(meaning, rules)                       \
    for (const Meaning *meaning = (rules)->meanings.items; \
         (meaning) < (rules)->meanings.items + (rules)->meanings.count; (meaning)++)
