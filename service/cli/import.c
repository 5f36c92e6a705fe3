#include "transfer/import.h"

#include "cli/database.h"
#include "cli/stop.h"
#include "transfer/import_check.h"

static void print(const cJSON *reply) {
    cli_print_ids("imported", json_get(reply, "matches"));
    if (json_get(reply, "already_there")->child) cli_print_ids("already had", json_get(reply, "already_there"));
}

/* The database is opened, and perhaps made, only once a file has passed. */
static int import_file(const Invocation *invocation, const char *path, ImportFile file, Store **store,
                       Imported *imported) {
    Error error;
    int status = import_check(&file, path, &error) ? 0 : cli_fail(path, &error);
    if (!status && !*store) *store = cli_open(invocation, STORE_CREATE, true);
    if (!*store) status = 1;
    if (!status && !import_matches(*store, &file, imported, &error)) status = cli_fail(path, &error);
    import_file_close(&file);
    return status;
}

static int run(const Invocation *invocation) {
    const atomic_bool *stop = cli_catch_stop();
    Store *store = NULL;
    Imported imported = {0};
    int status = 0;
    for (int32_t i = 0; i < invocation->positionals.count && !(*stop && status); i++)
        status |= import_file(invocation, invocation->positionals.items[i], (ImportFile){IMPORT_ALLOWANCE_US, stop},
                              &store, &imported);
    Error error;
    Text json = {0};
    if (store && imported_write(store, &imported, &(Writer){.text = &json}, &error))
        cli_print(invocation, &json, print);
    else if (store)
        status = cli_fail(invocation->db, &error);
    text_free(&json);
    imported_free(&imported);
    store_close(store);
    return status;
}

const Subcommand import_subcommand = {
    .name = "import",
    .usage = "FILE...",
    .summary = "Take in every match of each file, once",
    .details = "A file is an export or a whole database. It is checked before any of it is stored.\n"
               "One that is refused does not stop the others.",
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = ANY_NUMBER,
    .run = run,
};
