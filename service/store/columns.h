/* The type of each column of the public views. A name has the same type in all of them. */
#pragma once

typedef enum ColumnType {
    COLUMN_INTEGER,
    COLUMN_REAL,
    COLUMN_NAME, /* text that is one of the match's names */
    COLUMN_TEXT,
    COLUMN_ANY, /* a number in one row, and text in another */
} ColumnType;

ColumnType column_type(const char *name);
