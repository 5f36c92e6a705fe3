#include "cli/table.h"

#include <ctype.h>
#include <stdlib.h>
#include <uniwidth.h>

/* A wider cell overflows, so that one long value does not pad every other row. */
enum { WIDEST_COLUMN = 120, GAP = 2 };

typedef struct Column {
    int width;
    bool has_words;
} Column;

TextTable text_table_start(const char *headings) {
    TextTable table = {0};
    do {
        int length = (int)strcspn(headings, "|");
        text_table_format(&table, "%.*s", length, headings);
        table.columns++;
        headings += length;
    } while (*headings++);
    return table;
}

void text_table_add(TextTable *table, const char *text) {
    if (text) text_add_escaped(&table->cells, text);
    text_add_byte(&table->cells, '\0');
}

void text_table_format(TextTable *table, const char *format, ...) {
    Text cell = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&cell, format, arguments);
    va_end(arguments);
    text_table_add(table, cell.bytes);
    text_free(&cell);
}

static int width_of(const char *cell) {
    return u8_strwidth((const uint8_t *)cell, "UTF-8");
}

/* A blank or a dash stands for a missing number, and a percentage counts as one. */
static bool is_word(const char *cell) {
    if (!*cell || strcmp(cell, "-") == 0) return false;
    char *end;
    strtod(cell, &end);
    return !isdigit((uint8_t)cell[*cell == '-' || *cell == '+']) || end[*end == '%'];
}

/* Gives the cell after the row's last. */
static const char *measure_row(const TextTable *table, Column *columns, const char *cell, bool is_heading) {
    const char *end = table->cells.bytes + table->cells.length;
    for (int32_t i = 0; i < table->columns && cell < end; i++, cell += strlen(cell) + 1) {
        int width = width_of(cell);
        columns[i].width = MAX_OF(columns[i].width, MIN_OF(width, WIDEST_COLUMN));
        columns[i].has_words |= !is_heading && is_word(cell);
    }
    return cell;
}

/* Spaces are owed until some text follows, so that no line ends with them. */
static const char *print_row(const TextTable *table, const Column *columns, const char *cell, FILE *stream) {
    const char *end = table->cells.bytes + table->cells.length;
    int owed = 0;
    for (int32_t i = 0; i < table->columns && cell < end; i++, cell += strlen(cell) + 1) {
        int spare = columns[i].width - width_of(cell), padding = MAX_OF(spare, 0);
        if (!columns[i].has_words) owed += padding;
        if (*cell) {
            fprintf(stream, "%*s%s", owed, "", cell);
            owed = 0;
        }
        owed += GAP + (columns[i].has_words ? padding : 0);
    }
    fputc('\n', stream);
    return cell;
}

void text_table_finish(TextTable *table, FILE *stream) {
    if (!table->cells.length) return;
    if (table->columns < 1) abort();
    Column *columns = memory_alloc((size_t)table->columns, sizeof *columns);
    const char *first = table->cells.bytes, *end = first + table->cells.length;
    for (const char *cell = first; cell < end;) cell = measure_row(table, columns, cell, cell == first);
    for (const char *cell = first; cell < end;) cell = print_row(table, columns, cell, stream);
    free(columns);
    text_free(&table->cells);
}
