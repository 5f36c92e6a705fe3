#include "ask/vocabulary.h"
#include "cli/show.h"
#include "debrief/game.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct Section {
    Text *out;
    const char *group; /* the one being listed */
    bool is_markdown;
    int32_t count; /* of its terms so far */
} Section;

typedef VEC(const char *) Groups;

static void note_group(void *context, const Term *term) {
    Groups *groups = context;
    for (int32_t i = 0; i < groups->count; i++)
        if (!strcmp(groups->items[i], term->group)) return;
    VEC_PUSH(groups, term->group);
}

static void list_term(void *context, const Term *term) {
    Section *section = context;
    if (strcmp(term->group, section->group) != 0) return;
    if (!section->count++)
        text_format(section->out, section->is_markdown ? "\n## %c%s\n\n| Name | Meaning |\n|---|---|\n" : "\n%c%s\n",
                    toupper(term->group[0]), term->group + 1);
    char call[256];
    snprintf(call, sizeof call, "%s%s%s", term->name, term->signature[0] == '-' ? " " : "", term->signature);
    text_format(section->out,
                section->is_markdown ? "| `%s` | %s |\n"
                : term->signature[0] ? "  %-47s %s\n"
                                     : "  %-19s %s\n",
                call, term->meaning);
}

static void list_groups(Text *out, bool is_markdown) {
    Groups groups = {0};
    game_each_term(note_group, &groups);
    for (int32_t i = 0; i < groups.count; i++) game_each_term(list_term, &(Section){out, groups.items[i], is_markdown});
    free(groups.items);
}

#define LEGEND                                                                                     \
    "An argument in [brackets] may be left out. A unit or point then means the unit itself, and\n" \
    "any other kind of argument its widest or usual value. A type may also be a kind or a tag.\n"

void show_vocabulary_text(Text *out) {
    text_add_string(out, LEGEND);
    list_groups(out, false);
}

void show_vocabulary_markdown(Text *out) {
    text_add_string(out, "<!-- Written by `make docs` from the engine's registries. Do not edit. -->\n"
                         "# Vocabulary\n\n"
                         "All that the engine offers to [rules](rules.md) and [bots](bots.md), and the words that it\n"
                         "writes in a record. `debrief show vocabulary` prints the same.\n\n" LEGEND);
    list_groups(out, true);
}

void show_vocabulary_json(Text *out) {
    vocabulary_write(&(Writer){.text = out});
    text_add_byte(out, '\n');
}
