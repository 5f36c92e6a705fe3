#include "transfer/export.h"

#include "cli/output.h"
#include "store/format.h"
#include "store/reader.h"

/* Whether it is a Debrief database of one match that has never been played into. */
static bool is_export(Db *file) {
    Error error;
    int32_t version = 0;
    return format_read(file, &version, &error) && version && !reader_hides_wal(file->handle) &&
           db_int(file, "SELECT count(*) FROM match_row", "") == 1;
}

static bool write_file(const Invocation *invocation, Store *store, const char *path, Error *error) {
    if (!invocation->positionals.count) return export_database(store_path(store), path, error);
    Db *db = store_read(store, error);
    return db && store_release(store, db, export_match(db, cli_id(invocation, 0, "MATCH"), path, error), error);
}

static int run(const Invocation *invocation) {
    Error error;
    if (option_given(invocation, "--all") == (invocation->positionals.count > 0)) {
        error_format(&error, ERROR_INVALID, "give either MATCH or --all");
        return cli_misuse(invocation->subcommand, &error);
    }
    if (invocation->positionals.count) cli_id(invocation, 0, "MATCH");
    return cli_write_output(invocation, &(Output){"export", is_export, write_file});
}

const Subcommand export_subcommand = {
    .name = "export",
    .usage = "MATCH|--all",
    .summary = "Write a match to a database of its own, or copy them all",
    .details = "There it is match 1. Read it with --db FILE or with sqlite3, or import it elsewhere.",
    .options = (const Option[]){{"--output", "FILE", "The file to write", .alias = "-o", .required = true},
                                {"--all", NULL, "Copy the whole database, as it is at one moment"},
                                {"--force", NULL, "Replace the file even if it is no export"},
                                {0}},
    .max_positionals = 1,
    .run = run,
};
