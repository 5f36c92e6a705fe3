#include "base/file.h"
#include "sql/sandbox.h"
#include "sql/statement.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

/* The heap leaves room for the reply. A value may be as long as a row of tape, which is read the same way. */
enum { NICENESS = 10, HEAP_BYTES = (SQL_MOST_MEMORY_MIB - 64) << 20, MOST_VALUE_BYTES = 64 << 20 };

/* False if the service has died already, and so closed its end of the pipe. */
static bool confine(void) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "debrief-query");
    setpriority(PRIO_PROCESS, 0, MAX_OF(getpriority(PRIO_PROCESS, 0), NICENESS));
    if (sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 1) != SQLITE_OK) abort(); /* the heap limit needs it */
    sqlite3_hard_heap_limit64(HEAP_BYTES);
    return poll(&(struct pollfd){.fd = STDOUT_FILENO}, 1, 0) == 0;
}

static bool answer(const char *database, const cJSON *request, Text *reply, Error *error) {
    Db db;
    if (!db_open(&db, database, SQLITE_OPEN_READONLY, error)) return false;
    sqlite3_limit(db.handle, SQLITE_LIMIT_LENGTH, MOST_VALUE_BYTES);
    db_script(&db, "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32000; BEGIN");
    Statement statement;
    if (statement_open(&statement, &db, cJSON_GetStringValue(json_get(request, "sql")), json_get(request, "params")))
        statement_write(&statement, SQL_MOST_ROWS, SQL_MOST_REPLY_BYTES, &(Writer){.text = reply});
    bool ok = statement_close(&statement, error);
    db_close(&db);
    if (ok) return true;
    if (error->code == ERROR_LIMIT) sandbox_out_of_memory(error);
    if (error_specs[error->code].status < 500) error_nest(error, error->has_pointer ? "/params" : "/sql");
    return false;
}

int sandbox_child(const char *database) {
    if (!database || !confine()) return EXIT_FAILURE;
    Text input = {0}, reply = {0};
    Error error = {0};
    cJSON *request = file_read("-", SIZE_MAX, &input, &error) ? json_parse(input.bytes, input.length, &error) : NULL;
    bool ok = request && answer(database, request, &reply, &error);
    putchar(ok ? ERROR_NONE : (int)error.code);
    fwrite(ok ? (void *)reply.bytes : &error, 1, ok ? reply.length : sizeof error, stdout);
    cJSON_Delete(request);
    text_free(&input);
    text_free(&reply);
    return EXIT_SUCCESS;
}
