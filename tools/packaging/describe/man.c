/* The man page's part on the subcommands. tools/packaging/debrief.1.in has the rest. */
#include "describe.h"

/* Text that roff prints as it stands, so that a command can be copied from the page. */
static void print_plain(const char *text, size_t length) {
    fputs("\\&", stdout);
    for (size_t i = 0; i < length; i++) {
        switch (text[i]) {
        case '\\': fputs("\\e", stdout); break;
        case '-': fputs("\\-", stdout); break;
        case '\'': fputs("\\(aq", stdout); break;
        case '`': fputs("\\(ga", stdout); break;
        default: putchar(text[i]);
        }
    }
}

static void print_between(const char *before, const char *text, const char *after) {
    if (!text) return;
    fputs(before, stdout);
    print_plain(text, strlen(text));
    fputs(after, stdout);
}

/* An indented line is an example. */
static void print_details(const char *text) {
    puts(".PP");
    for (size_t length; *text; text += length + (text[length] == '\n')) {
        length = strcspn(text, "\n");
        if (*text == ' ') puts(".nf");
        if (length) print_plain(text, length);
        puts(!length ? ".PP" : *text == ' ' ? "\n.fi" : "");
    }
}

static void print_flag(const Option *option) {
    puts(".TP");
    print_between("\\fB", option->alias, "\\fR, ");
    print_between("\\fB", option->name, "\\fR");
    print_between(" \\fI", option->value, "\\fR");
    print_between("\n", option->help, option->required ? " (required)" : "");
    print_between(" (default: ", option->fallback, ")");
    puts(".");
}

static bool is_common(const Sheet *sheets, const Option *option) {
    for (; sheets->subcommand; sheets++) {
        int32_t i = 0;
        while (i < sheets->flags.count && sheets->flags.items[i].option != option) i++;
        if (i == sheets->flags.count) return false;
    }
    return true;
}

static void print_flags(const Sheet *sheets, const Sheet *sheet, bool common) {
    for (int32_t i = 0; i < sheet->flags.count; i++)
        if (is_common(sheets, sheet->flags.items[i].option) == common) print_flag(sheet->flags.items[i].option);
}

void describe_man(const Sheet *sheets) {
    puts(".SH OPTIONS\nEvery subcommand takes these flags.");
    print_flags(sheets, sheets, true);
    puts(".SH SUBCOMMANDS");
    for (const Sheet *sheet = sheets; sheet->subcommand; sheet++) {
        print_between(".SS debrief ", sheet->subcommand->name, "");
        print_between(" ", sheet->subcommand->usage, "");
        print_between("\n", sheet->subcommand->summary, ".\n");
        if (sheet->subcommand->details) print_details(sheet->subcommand->details);
        print_flags(sheets, sheet, false);
    }
}
