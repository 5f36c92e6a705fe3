/* Usage: describe man|bash|zsh|fish */
#include "describe.h"

#include "debrief/data.h"

#include <ctype.h>

#define X(name) {.subcommand = &name##_subcommand},
static Sheet sheets[] = {SUBCOMMANDS(X){0}};
#undef X

static void offer_word(Offer *offer, const char *word, size_t length) {
    const char *words = text_string(&offer->words);
    for (size_t size; *words; words += size + (words[size] == ' '))
        if ((size = strcspn(words, " ")) == length && !strncmp(words, word, length)) return;
    text_format(&offer->words, "%s%.*s", offer->words.length ? " " : "", (int)length, word);
}

/* A word in small letters stands for itself, as in "keep|drop". */
static Offer offer_for(const char *placeholder) {
    Offer offer = {.files = strstr(placeholder, "FILE") != NULL};
    for (const char *word = placeholder; *word; word += strspn(word, " |")) {
        size_t length = strcspn(word, " |");
        if (islower((uint8_t)*word)) offer_word(&offer, word, length);
        word += length;
    }
    return offer;
}

/* A flag named after a folder of shipped documents, as --map and --maps are, takes one of them or a file. */
static Offer offer_for_flag(const Option *option) {
    Offer offer = offer_for(option->value ? option->value : "");
    if (!option->value || offer.files) return offer;
    const char *topic = option->name + strlen("--");
    for (const Asset *asset = shipped_documents; asset->path; asset++) {
        if (strncmp(asset->path, topic, strlen(topic)) != 0) continue;
        const char *name = strchr(asset->path, '/') + 1;
        offer_word(&offer, name, strcspn(name, "."));
        offer.files = true;
    }
    return offer;
}

static void fill(Sheet *sheet) {
    Error error;
    Invocation all;
    options_parse(&all, sheet->subcommand, (char *[]){"--help", NULL}, &error);
    for (int32_t i = 0; i < all.flags.count; i++)
        VEC_PUSH(&sheet->flags, (FlagSheet){all.flags.items[i].option, offer_for_flag(all.flags.items[i].option)});
    options_free(&all);

    const char *usage = sheet->subcommand->usage ? sheet->subcommand->usage : "";
    sheet->arguments = offer_for(usage);
    sheet->arguments.files |= strstr(usage, "NAME") != NULL;
    for (const Sheet *other = sheets; strstr(usage, "SUBCOMMAND") && other->subcommand; other++)
        offer_word(&sheet->arguments, other->subcommand->name, strlen(other->subcommand->name));
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        void (*print)(const Sheet *sheets);
    } formats[] = {{"man", describe_man}, {"bash", describe_bash}, {"zsh", describe_zsh}, {"fish", describe_fish}};

    for (Sheet *sheet = sheets; sheet->subcommand; sheet++) fill(sheet);
    for (int32_t i = 0; count == 2 && i < COUNT_OF(formats); i++) {
        if (strcmp(words[1], formats[i].name) != 0) continue;
        formats[i].print(sheets);
        return fflush(stdout) != 0 || ferror(stdout);
    }
    fputs("Usage: describe man|bash|zsh|fish\n", stderr);
    return EXIT_USAGE;
}
