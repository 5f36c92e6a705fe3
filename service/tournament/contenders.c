#include "tournament/contenders.h"

#include "store/library.h"
#include "tournament/standings.h"

#include <stdlib.h>

static int compare_contenders(const void *left, const void *right) {
    const Contender *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : strcmp(a->hash.text, b->hash.text);
}

static const char *find_namesakes(const Contenders *all) {
    for (const Contender *a = all->items; a < all->items + all->count; a++)
        for (const Contender *b = a + 1; b < all->items + all->count && !strcmp(a->name, b->name); b++)
            if ((a->is_entrant && b->is_entrant) || (a->is_opponent && b->is_opponent)) return a->name;
    return NULL;
}

bool contenders_make_set(Contenders *all, DocumentKind kind, bool allows_namesakes, Error *error) {
    qsort(all->items, (size_t)all->count, sizeof(Contender), compare_contenders);
    Contender *last = all->items;
    for (const Contender *next = last + 1; next < all->items + all->count; next++) {
        if (compare_contenders(last, next) != 0) {
            *++last = *next;
            continue;
        }
        last->is_listed_twice = true;
        last->is_entrant |= next->is_entrant;
        last->is_opponent |= next->is_opponent;
    }
    all->count = (int32_t)(last - all->items) + 1;
    const char *name = allows_namesakes ? NULL : find_namesakes(all);
    return !name || error_set(error, ERROR_INVALID, "two different %s are named \"%s\"; give one another \"name\"",
                              document_folders[kind], name);
}

typedef struct Variation {
    char *bot; /* holds the other two */
    const char *parameter, *values;
} Variation;

/* A bot's name may have dots, and a parameter's may not. */
static bool read_variation(const char *text, Variation *variation, Error *error) {
    char *copy = variation->bot = memory_copy_text(text), *equals = strchr(copy, '=');
    if (equals) *equals = '\0';
    char *dot = strrchr(copy, '.');
    if (!equals || !dot) return error_set(error, ERROR_INVALID, "give BOT.PARAMETER=VALUES, such as macro.host=10,20");
    *dot = '\0';
    *variation = (Variation){copy, dot + 1, equals + 1};
    return true;
}

static const char *stem_of(const Contender *bot) {
    return bot->variant_of ? bot->variant_of : bot->name;
}

static bool check_parameter(const Contender *bot, const char *parameter, Error *error) {
    for (const char *at = bot->name + strlen(stem_of(bot)); *at; at += 1 + strcspn(at + 1, ","))
        if (!strncmp(at + 1, parameter, strlen(parameter)) && at[1 + strlen(parameter)] == '=')
            return error_set(error, ERROR_INVALID, "%s is varied twice; give all its values at once", parameter);
    Suggestion known = {.typed = parameter};
    const cJSON *parameters = json_get(bot->document, "parameters"), *member;
    cJSON_ArrayForEach (member, parameters) suggestion_offer(&known, member->string);
    return json_get(parameters, parameter) || error_unknown(error, ERROR_UNKNOWN_NAME, "parameter", &known);
}

/* What is no number and no truth is a name, or a 'word'. */
static cJSON *read_value(const char *text) {
    cJSON *value = json_parse(text, strlen(text), &(Error){0});
    json_settle_numbers(value);
    if (cJSON_IsNumber(value) || cJSON_IsBool(value)) return value;
    cJSON_Delete(value);
    return cJSON_CreateString(text);
}

static Contender make_variant(const Contender *bot, const char *parameter, const char *value, cJSON *documents) {
    cJSON *document = cJSON_Duplicate(bot->document, true);
    Text name = {0};
    text_format(&name, "%.*s%c%s=%s)", (int)strlen(bot->name) - !!bot->variant_of, bot->name,
                bot->variant_of ? ',' : '(', parameter, value);
    json_put(document, "name", cJSON_CreateString(name.bytes));
    text_free(&name);
    json_put(cJSON_GetObjectItemCaseSensitive(document, "parameters"), parameter, read_value(value));
    cJSON_AddItemToArray(documents, document);
    return (Contender){
        document,           json_get(document, "name")->valuestring, journal_hash(document),    bot->place,
        .is_entrant = true, .is_listed_twice = bot->is_listed_twice, .variant_of = stem_of(bot)};
}

static bool add_variants(Contenders *all, const Contender *bot, const Variation *variation, cJSON *documents,
                         Error *error) {
    if (!check_parameter(bot, variation->parameter, error)) return false;
    char *values = memory_copy_text(variation->values), *rest = values;
    int32_t first = all->count;
    bool ok = true;
    for (const char *value; ok && (value = strsep(&rest, ","));) {
        Contender variant = make_variant(bot, variation->parameter, value, documents);
        for (int32_t i = first; ok && i < all->count; i++)
            ok = strcmp(all->items[i].name, variant.name) != 0 ||
                 error_set(error, ERROR_INVALID, "the value %s is given twice", value);
        VEC_PUSH(all, variant);
        ok =
            ok && (all->count <= MOST_ENTRANTS || error_set(error, ERROR_LIMIT, "the limit is %d bots", MOST_ENTRANTS));
    }
    free(values);
    return ok;
}

bool contenders_vary(Contenders *bots, const char *text, cJSON *documents, Error *error) {
    Variation variation = {0};
    Contenders varied = {0};
    bool ok = read_variation(text, &variation, error), is_found = false;
    Suggestion known = {.typed = variation.bot};
    for (int32_t i = 0; ok && i < bots->count; i++) {
        Contender bot = bots->items[i];
        if (bot.is_entrant) suggestion_offer(&known, stem_of(&bot));
        if (bot.is_entrant && !strcmp(stem_of(&bot), variation.bot)) {
            is_found = true;
            ok = add_variants(&varied, &bot, &variation, documents, error);
            bot.is_entrant = false;
        }
        if (bot.is_entrant || bot.is_opponent) VEC_PUSH(&varied, bot);
    }
    ok = ok && (is_found || error_unknown(error, ERROR_UNKNOWN_NAME, "entrant", &known));
    if (!ok) error_prefix(error, "in the variation %.100s, ", text);
    free(variation.bot);
    free(bots->items);
    *bots = varied;
    return ok;
}
