#include "sql/right_join.h"

#include <ctype.h>

/* A word, a quoted text or name, or one other character. It is empty at the end. */
typedef struct Token {
    const char *start, *end;
} Token;

static const char *past(const char *at, const char *closer) {
    const char *found = strstr(at, closer);
    return found ? found + strlen(closer) : at + strlen(at);
}

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter & 0x80;
}

static Token token_at(const char *at) {
    while (isspace((unsigned char)*at) || !strncmp(at, "--", 2) || !strncmp(at, "/*", 2))
        at = *at == '-' ? past(at, "\n") : *at == '/' ? past(at + 2, "*/") : at + 1;
    if (!*at) return (Token){at, at};
    if (strchr("'\"`[", *at)) return (Token){at, past(at + 1, *at == '[' ? "]" : (char[]){*at, 0})};
    const char *end = at + 1;
    while (is_in_word(*at) && is_in_word(*end)) end++;
    return (Token){at, end};
}

/* `words` has a space before and after each. */
static bool is_among(Token token, const char *words) {
    char spaced[16];
    int length = (int)(token.end - token.start);
    return length < (int)sizeof spaced - 2 && snprintf(spaced, sizeof spaced, " %.*s ", length, token.start) &&
           strcasestr(words, spaced);
}

/* The end of the call that starts with this name; NULL if none does. */
static const char *end_of_call(Token name) {
    Token token = token_at(name.end);
    if (!strchr("\"`[", *name.start) && !is_in_word(*name.start)) return NULL;
    if (*token.start != '(') return NULL;
    for (int depth = 0; *token.start; token = token_at(token.end)) {
        depth += (*token.start == '(') - (*token.start == ')');
        if (!depth) return token.end;
    }
    return NULL;
}

static bool starts_alias(Token token) {
    return !strchr(",);", *token.start) &&
           !is_among(token, " on using natural left right full inner cross join where group having window order limit"
                            " union intersect except ");
}

void right_join_wrap_calls(const char *sql, Text *out) {
    bool is_right = false;
    for (Token token = token_at(sql); *token.start; token = token_at(token.end)) {
        Token name = token_at(token.end);
        const char *end = is_right && is_among(token, " join ") ? end_of_call(name) : NULL;
        is_right = is_among(token, " right ") || (is_right && is_among(token, " outer natural "));
        if (!end) continue;
        text_add(out, sql, (size_t)(name.start - sql));
        text_format(out, "(SELECT * FROM %.*s)", (int)(end - name.start), name.start);
        if (!starts_alias(token_at(end))) text_format(out, " AS %.*s ", (int)(name.end - name.start), name.start);
        sql = token.end = end;
    }
    text_add_string(out, sql);
}
