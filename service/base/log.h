#pragma once

#include "debrief/error.h"

/* Writes one whole line to standard error, after a time stamp, with control characters escaped.
 * Any thread may call it. */
void log_line(const char *format, ...) PRINTF_LIKE(1);
