/* Writes the man page and the shells' completions, from the rows that the program itself parses. */
#pragma once

#include "cli/subcommands.h"

/* What a shell may offer for a flag's value, or for an argument. */
typedef struct Offer {
    Text words; /* separated by spaces; none needs quoting */
    bool files;
} Offer;

typedef struct FlagSheet {
    const Option *option;
    Offer values;
} FlagSheet;

/* A subcommand with all its flags, those that need no row included. */
typedef struct Sheet {
    const Subcommand *subcommand;
    VEC(FlagSheet) flags;
    Offer arguments;
} Sheet;

/* Each prints to standard output. The sheets end with one that has no subcommand. */
void describe_man(const Sheet *sheets);
void describe_bash(const Sheet *sheets);
void describe_zsh(const Sheet *sheets);
void describe_fish(const Sheet *sheets);
