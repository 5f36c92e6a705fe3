#pragma once

#include <stdatomic.h>

/* From now on, SIGINT and SIGTERM set the flag; a second one ends the program. */
const atomic_bool *cli_catch_stop(void);
