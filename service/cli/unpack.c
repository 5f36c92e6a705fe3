#include "transfer/unpack.h"

#include "cli/output.h"
#include "cli/selection.h"
#include "debrief/limits.h"

#include <stdlib.h>

static bool is_unpacked(Db *file) {
    return db_int(file, "PRAGMA application_id", "") == UNPACK_APPLICATION_ID;
}

static bool write_file(const Invocation *invocation, Store *store, const char *path, Error *error) {
    Db *db = store_read(store, error);
    if (!db) return false;
    MatchIds matches = {0};
    bool ok =
        cli_select_matches(invocation, db, &matches, error) &&
        unpack_matches(db, matches.items, matches.count, (int32_t)option_int(invocation, "--every", 0), path, error);
    free(matches.items);
    return store_release(store, db, ok, error);
}

static int run(const Invocation *invocation) {
    cli_check_selection(invocation);
    return cli_write_output(invocation, &(Output){"unpacked file", is_unpacked, write_file});
}

const Subcommand unpack_subcommand = {
    .name = "unpack",
    .usage = "MATCH...|--label LABEL",
    .summary = "Write matches as plain tables, for pandas, DuckDB or Datasette",
    .details = "Each view becomes a table, and so does each function such as units_at.",
    .options = (const Option[]){{"--output", "FILE", "The SQLite file to write", .alias = "-o", .required = true},
                                {"--label", "LABEL", "All the matches with this label"},
                                {"--every", "N", "Sample the state every so many ticks", "20", .low = 1,
                                 .high = LIMIT_MATCH_TICKS},
                                {"--force", NULL, "Replace the file even if unpack did not write it"},
                                {0}},
    .max_positionals = ANY_NUMBER,
    .run = run,
};
