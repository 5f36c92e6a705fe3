#include "cli/database.h"

#include "replay/matches.h"
#include "store/bulk.h"

#include <stdlib.h>
#include <sys/stat.h>

Store *cli_open(const Invocation *invocation, StoreUse use, bool sync_full) {
    Error error;
    Store *store = store_open(invocation->db, use, sync_full, &error);
    if (store && (use == STORE_READ || bulk_sweep(store, &error))) return store;
    store_close(store);
    cli_fail(invocation->db, &error);
    return NULL;
}

int cli_show(const Invocation *invocation, Store *store, const void *subject, CliRead *read, CliPrint *print) {
    Error error;
    Text json = {0};
    Reading reading = {invocation, subject, store_read(store, &error), &(Writer){.text = &json}, &error};
    bool ok = reading.db && store_release(store, reading.db, read(&reading), &error);
    warnings_attach(&reading.warnings, &json);
    if (ok) cli_warn(NULL, &reading.warnings);
    if (ok) cli_print(invocation, &json, print);
    free(reading.warnings.items);
    text_free(&json);
    return ok ? reading.differs : cli_fail(NULL, &error);
}

int cli_read(const Invocation *invocation, CliRead *read, CliPrint *print) {
    Store *store = cli_open(invocation, STORE_READ, false);
    int status = store ? cli_show(invocation, store, NULL, read, print) : 1;
    store_close(store);
    return status;
}

typedef struct Made {
    int64_t match;
    Warnings warnings;
} Made;

static bool read_match(Reading *reading) {
    const Made *made = reading->subject;
    warnings_append(&reading->warnings, &made->warnings);
    return match_write(reading->db, made->match, reading->writer, reading->error);
}

int cli_show_match(const Invocation *invocation, Store *store, int64_t match, Warnings warnings) {
    int status = cli_show(invocation, store, &(Made){match, warnings}, read_match, cli_print_match);
    free(warnings.items);
    return status;
}

int cli_with_library(const Invocation *invocation, int (*run)(const Invocation *invocation, Db *db)) {
    struct stat file;
    if (stat(invocation->db, &file) != 0) return run(invocation, NULL);
    Store *store = cli_open(invocation, STORE_READ, false);
    if (!store) return 1;
    Error error;
    Db *db = store_read(store, &error);
    int status = db ? run(invocation, db) : 1;
    if (!db || !store_release(store, db, true, &error)) status = cli_fail(invocation->db, &error);
    store_close(store);
    return status;
}
