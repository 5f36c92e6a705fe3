/* What each table function says about one state. vtable.c finds the states, and hands the rows to SQLite. */
#pragma once

#include "debrief/state.h"

typedef enum CellKind { CELL_NULL, CELL_INTEGER, CELL_THOUSANDTHS, CELL_TEXT } CellKind;

typedef struct Cell {
    CellKind kind;
    int64_t number;
    const char *text;
} Cell;

typedef struct Rows {
    const State *state;
    const Names *names;
    bool is_checked; /* whether the state's links may be followed */
    VEC(Cell) cells; /* row after row */
    Arena texts;     /* for cells whose text is no name */
} Rows;

/* Every function has the columns match_id and tick, and then its own. */
typedef struct TableFunction {
    const char *name;
    /* The columns that tell one tick's rows apart: never null, and plain if any are. SQLite takes rows with equal
     * keys for one row, in an OR and in an outer join. */
    const char *key;
    bool follows_unit;         /* its second argument is a unit, and not a tick */
    const char *columns;       /* as in CREATE TABLE, each after a comma */
    const bool *plain_columns; /* which follow no link; may be NULL. A query of those alone skips the state's check */

    /* Each adds any number of rows, and may be NULL. With `of_unit`, the first column is unit_id. */
    void (*of_player)(Rows *rows, const Player *player);
    void (*of_family)(Rows *rows, const Family *family);
    void (*of_projectile)(Rows *rows, const Projectile *projectile);
    void (*of_unit)(Rows *rows, const Unit *unit);
} TableFunction;

/* Ended by a NULL name. */
extern const TableFunction table_functions[];
