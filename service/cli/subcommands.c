#include "cli/subcommands.h"

#include <stdlib.h>

#define X(name) &name##_subcommand,
static const Subcommand *const subcommands[] = {SUBCOMMANDS(X)};
#undef X

const Subcommand *subcommand_find(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (int32_t i = 0; i < COUNT_OF(subcommands); i++) {
        if (strcmp(subcommands[i]->name, name) == 0) return subcommands[i];
        suggestion_offer(&suggestion, subcommands[i]->name);
    }
    if (name[0] == '-')
        error_format(error, ERROR_INVALID, "name a subcommand before \"%s\"", name);
    else
        error_unknown(error, ERROR_UNKNOWN_NAME, "subcommand", &suggestion);
    return NULL;
}

void subcommands_print(FILE *stream) {
    fputs("Debrief is a real-time-strategy simulation with a flight recorder.\n\n"
          "Usage: debrief SUBCOMMAND [ARGUMENTS] [FLAGS]\n"
          "       debrief --version\n\n"
          "Subcommands:\n",
          stream);
    for (int32_t i = 0; i < COUNT_OF(subcommands); i++)
        fprintf(stream, "  %-11s %s\n", subcommands[i]->name, subcommands[i]->summary);
    fputs("\n`debrief SUBCOMMAND --help` lists its flags.\n"
          "Exit status: 0 for success, 1 for a failure or a difference found, 2 for wrong usage.\n",
          stream);
}

void subcommand_print_help(const Subcommand *subcommand) {
    Text help = {0};
    options_help(subcommand, &help);
    fputs(text_string(&help), stdout);
    text_free(&help);
}

int cli_fail(const char *file, const Error *error) {
    Text line = {0};
    text_add_string(&line, "debrief: ");
    if (file) text_format(&line, "%s: ", strcmp(file, "-") == 0 ? "standard input" : file);
    if (error->has_pointer && error->pointer[0]) text_format(&line, "at %s: ", error->pointer);
    text_add_string(&line, error->detail);
    fflush(stdout);
    text_print_escaped(stderr, line.bytes);
    fputc('\n', stderr);
    text_free(&line);
    return EXIT_FAILURE;
}

void cli_warn(const char *file, const Warnings *warnings) {
    for (int32_t i = 0; i < warnings->count; i++) {
        Error about = warnings->items[i].about;
        error_prefix(&about, "warning: ");
        cli_fail(file, &about);
    }
}

int cli_misuse(const Subcommand *subcommand, const Error *error) {
    cli_fail(NULL, error);
    fprintf(stderr, "See `debrief %s%s--help`.\n", subcommand ? subcommand->name : "", subcommand ? " " : "");
    return EXIT_USAGE;
}

int64_t cli_id(const Invocation *invocation, int32_t index, const char *what) {
    Error error;
    int64_t id;
    if (options_integer(invocation->positionals.items[index], what, 1, INT32_MAX, &id, &error)) return id;
    exit(cli_misuse(invocation->subcommand, &error));
}
