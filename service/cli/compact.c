#include "store/compact.h"

#include "cli/database.h"

static void print(const cJSON *reply) {
    printf("compacted from %.1f MB to %.1f MB\n", json_get(reply, "bytes_before")->valuedouble / 1e6,
           json_get(reply, "bytes_after")->valuedouble / 1e6);
}

static int run(const Invocation *invocation) {
    Store *store = cli_open(invocation, STORE_CHANGE, true);
    if (!store) return 1;
    Error error;
    Text json = {0};
    bool ok = compact_store(store, &(Writer){.text = &json}, &error);
    store_close(store);
    if (ok) cli_print(invocation, &json, print);
    text_free(&json);
    return ok ? 0 : cli_fail(invocation->db, &error);
}

const Subcommand compact_subcommand = {
    .name = "compact",
    .summary = "Give the space of deleted matches back to the disk",
    .details = "It works on a full disk, and beside a running service. But a file that began as an export, or in\n"
               "format 1, is first written anew, once. That needs room for a copy, and other writers wait.",
    .takes_json = true,
    .run = run,
};
