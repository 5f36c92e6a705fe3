/* The files that are built into the service, at paths like "schema/openapi.json". */
#pragma once

#include "debrief/data.h"

/* Sorted by path, and ended by a NULL one. */
extern const Asset service_assets[];

/* NULL if there is none. */
const Asset *asset_find(const char *path);
