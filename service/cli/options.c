#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static const Option json_option = {.name = "--json", .help = "Print JSON, as the API gives it"};
static const Option db_option = {.name = "--db", .value = "FILE", .help = "The database", .fallback = "debrief.db"};
static const Option help_option = {.name = "--help", .alias = "-h", .help = "Print this help"};

static Invocation nothing_given(const Subcommand *subcommand) {
    Invocation invocation = {.subcommand = subcommand};
    for (const Option *option = subcommand->options; option && option->name; option++)
        VEC_PUSH(&invocation.flags, (Flag){option, NULL});
    if (subcommand->takes_json) VEC_PUSH(&invocation.flags, (Flag){&json_option, NULL});
    VEC_PUSH(&invocation.flags, (Flag){&db_option, NULL});
    VEC_PUSH(&invocation.flags, (Flag){&help_option, NULL});
    return invocation;
}

void options_free(Invocation *invocation) {
    free(invocation->positionals.items);
    free(invocation->flags.items);
}

static bool is_named(const Option *option, const char *name) {
    return strcmp(option->name, name) == 0 || (option->alias && strcmp(option->alias, name) == 0);
}

static Flag *find_flag(const Invocation *invocation, const char *name) {
    for (int32_t i = 0; i < invocation->flags.count; i++)
        if (is_named(invocation->flags.items[i].option, name)) return &invocation->flags.items[i];
    return NULL;
}

static const Flag *declared_flag(const Invocation *invocation, const char *name) {
    const Flag *flag = find_flag(invocation, name);
    if (!flag) abort();
    return flag;
}

bool option_given(const Invocation *invocation, const char *name) {
    return declared_flag(invocation, name)->given;
}

const char *option_text(const Invocation *invocation, const char *name) {
    const Flag *flag = declared_flag(invocation, name);
    return flag->given ? flag->given : flag->option->fallback;
}

int64_t option_int(const Invocation *invocation, const char *name, int64_t absent) {
    const char *text = option_text(invocation, name);
    return text ? strtoll(text, NULL, 10) : absent;
}

const char *option_repeat(const Invocation *invocation, const char *name, int32_t index) {
    const Option *option = declared_flag(invocation, name)->option;
    for (int32_t i = 0; i < invocation->flags.count; i++)
        if (invocation->flags.items[i].option == option && !index--) return invocation->flags.items[i].given;
    return NULL;
}

bool options_integer(const char *text, const char *what, int64_t low, int64_t high, int64_t *value, Error *error) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (isdigit((uint8_t)text[*text == '-']) && !*end && !errno && *value >= low && *value <= high) return true;
    return error_set(error, ERROR_INVALID, "%s must be a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"",
                     what, low, high, text);
}

static bool is_choice(const char *choices, const char *text) {
    for (size_t length;; choices += length + 1) {
        length = strcspn(choices, "|");
        if (strlen(text) == length && strncmp(choices, text, length) == 0) return true;
        if (!choices[length]) return false;
    }
}

static bool check_value(const Option *option, const char *text, Error *error) {
    if (!text || !*text)
        return error_set(error, ERROR_INVALID, "%s needs a value: %s %s", option->name, option->name, option->value);
    if (option->low || option->high)
        return options_integer(text, option->name, option->low, option->high, &(int64_t){0}, error);
    if (strchr(option->value, '|') && !is_choice(option->value, text))
        return error_set(error, ERROR_INVALID, "%s must be one of %s, not \"%s\"", option->name, option->value, text);
    return true;
}

/* "-" stands for standard input, "-5" is a number, and "-- why" starts a query with a comment. */
static bool is_flag(const char *word) {
    return word[0] == '-' && word[1] && !isdigit((uint8_t)word[1]) && strncmp(word, "-- ", 3) != 0;
}

static bool refuse_unknown(const Invocation *invocation, const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (int32_t i = 0; i < invocation->flags.count; i++)
        suggestion_offer(&suggestion, invocation->flags.items[i].option->name);
    return error_unknown(error, ERROR_UNKNOWN_NAME, "flag", &suggestion);
}

/* Reads the flag at `*words`, and moves on to its value if that is the next word. */
static bool read_flag(Invocation *invocation, char *const **words, Error *error) {
    const char *word = **words, *equals = strchrnul(word, '='), *next = (*words)[1];
    const char *value = *equals ? equals + 1 : NULL;
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)(equals - word), word);
    Flag *flag = find_flag(invocation, name);
    if (!flag) return refuse_unknown(invocation, name, error);
    const Option *option = flag->option;
    if (flag->given && option->repeats) {
        VEC_PUSH(&invocation->flags, (Flag){option, NULL});
        flag = &invocation->flags.items[invocation->flags.count - 1];
    }
    if (flag->given) return error_set(error, ERROR_INVALID, "%s is given twice", name);
    if (!flag->option->value) {
        flag->given = "";
        return !value || error_set(error, ERROR_INVALID, "%s takes no value", name);
    }
    if (!value && next && !(is_flag(next) && next[1] != ',')) value = *++*words;
    flag->given = value;
    return check_value(flag->option, value, error);
}

static bool check_whole(const Invocation *invocation, Error *error) {
    const Subcommand *subcommand = invocation->subcommand;
    if (invocation->positionals.count < subcommand->min_positionals)
        return error_set(error, ERROR_INVALID, "an argument is missing; %s takes %s", subcommand->name,
                         subcommand->usage);
    if (invocation->positionals.count > subcommand->max_positionals)
        return error_set(error, ERROR_INVALID, "unexpected argument \"%s\"",
                         invocation->positionals.items[subcommand->max_positionals]);
    for (int32_t i = 0; i < invocation->flags.count; i++) {
        const Option *option = invocation->flags.items[i].option;
        if (option->required && !invocation->flags.items[i].given)
            return error_set(error, ERROR_INVALID, "%s %s is required", option->name, option->value);
    }
    return true;
}

bool options_parse(Invocation *invocation, const Subcommand *subcommand, char *const *words, Error *error) {
    *invocation = nothing_given(subcommand);
    for (char *const *word = words; *word && strcmp(*word, "--") != 0; word++)
        invocation->help |= is_named(&help_option, *word);
    if (invocation->help) return true;

    for (bool flags_ended = false; *words; words++) {
        if (flags_ended || !is_flag(*words))
            VEC_PUSH(&invocation->positionals, *words);
        else if (strcmp(*words, "--") == 0)
            flags_ended = true;
        else if (!read_flag(invocation, &words, error))
            return false;
    }
    invocation->db = option_text(invocation, db_option.name);
    invocation->json = subcommand->takes_json && option_given(invocation, json_option.name);
    return check_whole(invocation, error);
}

static int describe(const Option *option, char *out, size_t size) {
    return snprintf(out, size, "%s%s%s%s%s", option->alias ? option->alias : "", option->alias ? ", " : "",
                    option->name, option->value ? " " : "", option->value ? option->value : "");
}

void options_help(const Subcommand *subcommand, Text *out) {
    Invocation all = nothing_given(subcommand);
    text_format(out, "Usage: debrief %s", subcommand->name);
    if (subcommand->usage && *subcommand->usage) text_format(out, " %s", subcommand->usage);
    text_format(out, " [FLAGS]\n\n%s\n\nFlags:\n", subcommand->summary);
    int width = 0;
    for (int32_t i = 0; i < all.flags.count; i++) width = MAX_OF(width, describe(all.flags.items[i].option, NULL, 0));
    for (int32_t i = 0; i < all.flags.count; i++) {
        const Option *option = all.flags.items[i].option;
        char label[80];
        describe(option, label, sizeof label);
        text_format(out, "  %-*s  %s", width, label, option->help);
        if (option->fallback) text_format(out, " (default: %s)", option->fallback);
        text_add_string(out, option->required ? " (required)\n" : "\n");
    }
    if (subcommand->details) text_format(out, "\n%s\n", subcommand->details);
    options_free(&all);
}
