#include "base/file.h"
#include "base/version.h"
#include "cli/subcommands.h"
#include "debrief/json.h"
#include "sql/sandbox.h"

#include <errno.h>
#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>

static int dispatch(const char *name, char *const *words) {
    if (strcmp(name, "--version") == 0) {
        puts("debrief " DEBRIEF_VERSION);
        return 0;
    }
    if (strcmp(name, SANDBOX_WORD) == 0) return sandbox_child(words[0]);
    Error error;
    bool asks_help = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    const Subcommand *subcommand = asks_help ? &help_subcommand : subcommand_find(name, &error);
    if (!subcommand) return cli_misuse(NULL, &error);

    Invocation invocation;
    int status = 0;
    if (!options_parse(&invocation, subcommand, words, &error))
        status = cli_misuse(subcommand, &error);
    else if (invocation.help)
        subcommand_print_help(subcommand);
    else
        status = subcommand->run(&invocation);
    options_free(&invocation);
    return status;
}

/* Lost output is a failure. A reader that leaves early, as `head` does, needs no message. */
static int finish_output(int status) {
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    if (errno == EPIPE) return status;
    Error error;
    file_error(&error, "write to standard output");
    return cli_fail(NULL, &error);
}

/* cJSON would take a lack of memory for bad syntax, or leave a member out. */
static void *allocate_json(size_t size) {
    return memory_resize(NULL, size);
}

int main(int count, char **words) {
    signal(SIGPIPE, SIG_IGN);
    cJSON_InitHooks(&(cJSON_Hooks){allocate_json, free});
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); /* counting takes one lock, for all threads, in every allocation */
    signal(SIGXFSZ, SIG_IGN);                   /* so that a limit on file size is an error, as a full disk is */
    if (count < 2) {
        subcommands_print(stderr);
        return EXIT_USAGE;
    }
    return finish_output(dispatch(words[1], words + 2));
}
