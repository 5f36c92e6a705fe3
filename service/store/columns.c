#include "store/columns.h"

#include <stdio.h>
#include <string.h>

/* Every other column holds integers. */
static const char *const listed[] = {
    [COLUMN_REAL] = " x y at_x at_y speed ",
    [COLUMN_NAME] = " action action_node cause_detail cause_event channel condition detail event formation graph kind "
                    "mode node parent_node"
                    " pop_reason push_reason reason reflex resource status stop_reason stopped_by type wrote ",
    [COLUMN_TEXT] =
        " body bot bot_hash bot_hashes bots clock created_at end_reason hash key label level map map_hash name"
        " note received_at rules rules_hash uid ",
    [COLUMN_ANY] = " value bound ",
};

ColumnType column_type(const char *name) {
    char spaced[64];
    snprintf(spaced, sizeof spaced, " %s ", name);
    ColumnType type = COLUMN_ANY;
    while (type > COLUMN_INTEGER && !strstr(listed[type], spaced)) type--;
    return type;
}
