#include "cli/subcommands.h"

static int run_help(const Invocation *invocation) {
    if (!invocation->positionals.count) {
        subcommands_print(stdout);
        return 0;
    }
    Error error;
    const Subcommand *subcommand = subcommand_find(invocation->positionals.items[0], &error);
    if (!subcommand) return cli_misuse(NULL, &error);
    subcommand_print_help(subcommand);
    return 0;
}

const Subcommand help_subcommand = {
    .name = "help",
    .usage = "[SUBCOMMAND]",
    .summary = "List the subcommands, or explain one",
    .max_positionals = 1,
    .run = run_help,
};
