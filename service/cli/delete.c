#include "cli/database.h"
#include "replay/matches.h"
#include "store/bulk.h"

#include <stdlib.h>

static int compare_ids(const void *a, const void *b) {
    return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

/* In order, and each once. */
static int32_t read_ids(const Invocation *invocation, int64_t *matches) {
    int32_t count = 0, given = invocation->positionals.count;
    for (int32_t i = 0; i < given; i++) matches[i] = cli_id(invocation, i, "MATCH");
    qsort(matches, (size_t)given, sizeof *matches, compare_ids);
    for (int32_t i = 0; i < given; i++)
        if (!count || matches[i] != matches[count - 1]) matches[count++] = matches[i];
    return count;
}

static bool describe(Store *store, const int64_t *matches, int32_t count, Writer *writer, Error *error) {
    Db *db = store_read(store, error);
    if (!db) return false;
    bool ok = true;
    writer_object(writer, NULL);
    writer_array(writer, "matches");
    for (int32_t i = 0; ok && i < count; i++) ok = match_write(db, matches[i], writer, error);
    writer_end(writer);
    writer_end(writer);
    return store_release(store, db, ok, error);
}

/* One that another process has deleted meanwhile is gone all the same. */
static bool delete_all(Store *store, const int64_t *matches, int32_t count, Error *error) {
    for (int32_t i = 0; i < count; i++) {
        if (bulk_delete(store, matches[i], error) || error->code == ERROR_NOT_FOUND) continue;
        error_prefix(error, "match %lld and those after it are not deleted: ", (long long)matches[i]);
        return false;
    }
    return true;
}

static void print(const cJSON *reply) {
    cli_print_ids("deleted", json_get(reply, "matches"));
}

static int run(const Invocation *invocation) {
    int64_t *matches = memory_alloc((size_t)invocation->positionals.count, sizeof *matches);
    int32_t count = read_ids(invocation, matches);
    Store *store = cli_open(invocation, STORE_CHANGE, true);
    Error error;
    Text json = {0};
    bool ok = store && describe(store, matches, count, &(Writer){.text = &json}, &error) &&
              delete_all(store, matches, count, &error);
    if (ok) cli_print(invocation, &json, print);
    if (store && !ok) cli_fail(NULL, &error);
    store_close(store);
    text_free(&json);
    free(matches);
    return !ok;
}

const Subcommand delete_subcommand = {
    .name = "delete",
    .usage = "MATCH...",
    .summary = "Delete matches",
    .details = "If one of them does not exist, none is deleted. Their forks stay whole.\n"
               "New matches use the space again, and `debrief compact` gives it back to the disk.",
    .takes_json = true,
    .min_positionals = 1,
    .max_positionals = ANY_NUMBER,
    .run = run,
};
