/* A subcommand declares its flags as rows. Parsing, checking and --help all come from those rows. */
#pragma once

#include "base/text.h"
#include "debrief/memory.h"

enum { EXIT_USAGE = 2, ANY_NUMBER = INT32_MAX };

typedef struct Option {
    const char *name;     /* as typed: "--ticks" */
    const char *value;    /* what help calls its value; NULL for a switch. "a|b" allows only those words */
    const char *help;     /* one line */
    const char *fallback; /* its value when it is not given; may be NULL */
    const char *alias;    /* a short name: "-o" */
    int64_t low, high;    /* unless both are 0, the value is a whole number in this range */
    bool required;
    bool repeats; /* it may be given many times; see option_repeat */
} Option;

typedef struct Invocation Invocation;

typedef struct Subcommand {
    const char *name;
    const char *usage;     /* what follows the name, flags aside: "MATCH UNIT"; may be NULL */
    const char *summary;   /* one line */
    const char *details;   /* more for --help, such as examples; may be NULL */
    const Option *options; /* ended by {0}; may be NULL. --db and --help need no row */
    bool takes_json;       /* whether it has --json */
    int32_t min_positionals, max_positionals;
    int (*run)(const Invocation *invocation); /* gives the exit status */
} Subcommand;

typedef struct Flag {
    const Option *option;
    const char *given; /* NULL if it was not; "" for a switch */
} Flag;

struct Invocation {
    const Subcommand *subcommand;
    const char *db;
    bool json, help;
    VEC(const char *) positionals;
    VEC(Flag) flags; /* one for each option, and then one for each repeat */
};

/* `words` follow the subcommand's name, end with NULL, and are not copied. With --help among them,
 * the rest go unchecked. Call options_free whatever the outcome. */
bool options_parse(Invocation *invocation, const Subcommand *subcommand, char *const *words, Error *error);
void options_free(Invocation *invocation);

void options_help(const Subcommand *subcommand, Text *out);

/* `name` must be that of a row: "--ticks". The text is the row's fallback if the flag is not given;
 * the number is `absent` if there is neither. */
bool option_given(const Invocation *invocation, const char *name);
const char *option_text(const Invocation *invocation, const char *name);
int64_t option_int(const Invocation *invocation, const char *name, int64_t absent);

/* The value that a flag had the `index`th time, counting from 0; NULL past the last. */
const char *option_repeat(const Invocation *invocation, const char *name, int32_t index);

/* Reads a whole number, such as a positional. The error names it as `what`. */
bool options_integer(const char *text, const char *what, int64_t low, int64_t high, int64_t *value, Error *error);
