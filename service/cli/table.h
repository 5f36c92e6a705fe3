/* An aligned table for a terminal. Add the cells row by row, headings first.
 *
 *     TextTable table = {.columns = 2};
 *
 * Control characters are escaped. A column that holds only numbers stands to the right. */
#pragma once

#include "base/text.h"
#include "debrief/memory.h"

typedef struct TextTable {
    int32_t columns;
    Text cells; /* each ends with NUL */
} TextTable;

/* Starts a table from its headings: text_table_start("id|name"). */
TextTable text_table_start(const char *headings);

/* NULL gives an empty cell. */
void text_table_add(TextTable *table, const char *text);
void text_table_format(TextTable *table, const char *format, ...) PRINTF_LIKE(2);

/* Prints the table, and frees it. */
void text_table_finish(TextTable *table, FILE *stream);
