/* Parses and type-checks one expression, by precedence climbing. */
#include "rules/loader.h"

#include <stdio.h>
#include <string.h>

enum { MOST_NESTING = 32, NOT_BINDS = 3, MINUS_BINDS = 7 };

#define BLANKS " \t\r\n"

typedef struct Parser {
    const Context *context;
    const cJSON *node;
    const char *text, *at;
    int nesting;
    bool takes_any; /* the whole may be of any type */
} Parser;

typedef struct Infix {
    const char *token;
    Operator op;
    int binds;
} Infix;

static const Infix infixes[] = {
    {"or", OP_OR, 1},       {"and", OP_AND, 2},  {"==", OP_EQUAL, 4},    {"!=", OP_UNEQUAL, 4}, {"<=", OP_AT_MOST, 4},
    {">=", OP_AT_LEAST, 4}, {"<", OP_LESS, 4},   {">", OP_GREATER, 4},   {"+", OP_ADD, 5},      {"-", OP_SUBTRACT, 5},
    {"*", OP_MULTIPLY, 6},  {"/", OP_DIVIDE, 6}, {"%", OP_REMAINDER, 6},
};

static const Symbol constants[] = {
    {"true", {.type = VALUE_TRUTH, .constant = 1}},
    {"false", {.type = VALUE_TRUTH}},
    {"nobody", {.type = VALUE_UNIT}},
    {"nowhere", {.type = VALUE_POINT}},
    {"nothing", {.type = VALUE_NAME}},
};

/* Stands for whatever could not be parsed, and for an argument left out. */
static const Expression blank = {.op = OP_CONSTANT, .type = VALUE_NUMBER};

static const Expression *parse(Parser *parser, int binds, char sort);

const char *value_type_title(ValueType type) {
    static const char *const titles[] = {"truth", "number", "name",           "unit",
                                         "point", "group",  "list of points", "value"};
    return titles[type];
}

static Reader *reader_of(const Parser *parser) {
    return parser->context->loader->reader;
}

static const Expression *blame(const Parser *parser) {
    error_prefix(reader_of(parser)->error, "in \"%.200s\": ", parser->text);
    json_blame(reader_of(parser), parser->node);
    return &blank;
}

PRINTF_LIKE(2) static const Expression *fault(const Parser *parser, const char *format, ...) {
    if (reader_of(parser)->failed) return &blank;
    va_list arguments;
    va_start(arguments, format);
    error_format_list(reader_of(parser)->error, ERROR_INVALID, format, arguments);
    va_end(arguments);
    return blame(parser);
}

static const Expression *unknown(const Parser *parser, const char *what, const Suggestion *suggestion) {
    if (reader_of(parser)->failed) return &blank;
    error_unknown(reader_of(parser)->error, ERROR_UNKNOWN_NAME, what, suggestion);
    return blame(parser);
}

static const Expression *expected(const Parser *parser, const char *what) {
    return *parser->at ? fault(parser, "expected %s at \"%s\"", what, parser->at)
                       : fault(parser, "expected %s at the end", what);
}

static const Expression *make(const Parser *parser, Expression expression) {
    Expression *made = LOADER_NEW(parser->context->loader, Expression, 1);
    *made = expression;
    return made;
}

/* Gives an expression its text: all that has been read since `from`. What is in brackets has its own already. */
static const Expression *spell(const Parser *parser, const Expression *expression, const char *from) {
    if (reader_of(parser)->failed) return expression;
    Expression *own = (Expression *)expression;
    own->text = from;
    own->length = (int)(parser->at - from);
    while (strchr(BLANKS, from[own->length - 1])) own->length--;
    return own;
}

static bool sees(Parser *parser, const char *token) {
    parser->at += strspn(parser->at, BLANKS);
    size_t length = strlen(token);
    return !strncmp(parser->at, token, length) && !(is_name_byte(token[0]) && is_name_byte(parser->at[length]));
}

static bool take(Parser *parser, const char *token) {
    if (!sees(parser, token)) return false;
    parser->at += strlen(token);
    return true;
}

static void take_word(Parser *parser, char word[static LIMIT_NAME_BYTES + 1]) {
    size_t length = 0;
    while (length < LIMIT_NAME_BYTES && is_name_byte(*parser->at)) word[length++] = *parser->at++;
    word[length] = '\0';
    if (!length || is_name_byte(*parser->at)) expected(parser, "a value");
}

static const Expression *convert(const Parser *parser, const Expression *from, ValueType wanted) {
    static const struct {
        ValueType from, to;
        Operator op;
    } conversions[] = {
        {VALUE_UNIT, VALUE_POINT, OP_UNIT_TO_POINT},   {VALUE_UNIT, VALUE_GROUP, OP_UNIT_TO_GROUP},
        {VALUE_GROUP, VALUE_POINT, OP_GROUP_TO_POINT}, {VALUE_GROUP, VALUE_UNIT, OP_FIRST},
        {VALUE_POINTS, VALUE_POINT, OP_FIRST},
    };
    if (wanted == VALUE_ANY || from->type == wanted) return from;
    for (int i = 0; i < COUNT_OF(conversions); i++)
        if (conversions[i].from == from->type && conversions[i].to == wanted)
            return make(parser, (Expression){.op = conversions[i].op, .type = wanted, .operands = {from}});
    return fault(parser, "a %s stands where a %s is needed%s", value_type_title(from->type), value_type_title(wanted),
                 wanted == VALUE_TRUTH ? "; compare it, or use exists()" : "");
}

static const Expression *parse_number(Parser *parser) {
    Value value = 0;
    for (; *parser->at >= '0' && *parser->at <= '9'; parser->at++) {
        value = value * 10 + (Value)(*parser->at - '0') * ONE;
        if (value > (Value)LIMIT_AMOUNT * ONE) return fault(parser, "a number is over the limit of %d", LIMIT_AMOUNT);
    }
    if (*parser->at == '.') {
        parser->at++;
        for (Value place = ONE / 10; *parser->at >= '0' && *parser->at <= '9'; place /= 10)
            value += (*parser->at++ - '0') * place;
    }
    return make(parser, (Expression){.type = VALUE_NUMBER, .constant = value});
}

static const Symbol *find_symbol(const Symbol *symbols, int32_t count, const char *word) {
    for (int32_t i = 0; i < count; i++)
        if (!strcmp(symbols[i].text, word)) return &symbols[i];
    return NULL;
}

static void suggest_symbols(const Symbols *symbols, Suggestion *suggestion) {
    for (int32_t i = 0; symbols && i < symbols->count; i++) suggestion_offer(suggestion, symbols->items[i].text);
}

static const Expression *parse_symbol(Parser *parser, const Symbols *symbols, const char *what) {
    char word[LIMIT_NAME_BYTES + 1];
    take_word(parser, word);
    Suggestion suggestion = {.typed = word};
    const Symbol *symbol = symbols ? find_symbol(symbols->items, symbols->count, word) : NULL;
    if (symbol && symbol->meaning.op == OP_SLOT && !(parser->context->filled_slots >> symbol->meaning.constant & 1))
        return fault(parser, "some path to this node leaves $%s unset; pick it on every path", word);
    if (symbol) return make(parser, symbol->meaning);
    if (!symbols && parser->context->loader->question)
        return fault(parser, "there is no %s \"%s\" here; only a player's bot has any", what, word);
    suggest_symbols(symbols, &suggestion);
    return unknown(parser, what, &suggestion);
}

static const Sensor *find_sensor(const Parser *parser, const char *word) {
    EACH_IN_REGISTRY (Sensor, sensor, parser->context->loader->setup->vocabulary->sensors)
        if (sensor->name[0] == word[0] && !strcmp(sensor->name, word)) return sensor;
    return NULL;
}

static const Expression *self_for(const Parser *parser, const char *user) {
    if (!(parser->context->has & NEEDS_SELF))
        return fault(parser, "there is no unit here for %s to be about; name one, as in %s(%s)", user, user,
                     parser->context->loader->question ? "unit(7)" : "$slot");
    return make(parser, (Expression){.op = OP_SENSOR, .type = VALUE_UNIT, .sensor = find_sensor(parser, "self")});
}

static const Expression *parse_memory(Parser *parser) {
    Expression memory = *parse_symbol(parser, parser->context->memories, "memory");
    if (memory.op == OP_UNIT_MEMORY && take(parser, "(")) {
        memory.operands[0] = convert(parser, parse(parser, 0, 'w'), VALUE_UNIT);
        if (!take(parser, ")")) return expected(parser, "\")\"");
    } else if (memory.op == OP_UNIT_MEMORY) {
        memory.operands[0] = self_for(parser, "@memory");
    }
    return make(parser, memory);
}

static ValueType parameter_type(char letter) {
    return letter == 'n'                    ? VALUE_NUMBER
           : letter == 'u' || letter == 'v' ? VALUE_UNIT
           : letter == 'p'                  ? VALUE_POINT
           : letter == 'g'                  ? VALUE_GROUP
           : letter == '*'                  ? VALUE_ANY
                                            : VALUE_NAME;
}

static const Expression *parse_call(Parser *parser, const Sensor *sensor) {
    int missing = sensor->traits & NEEDS_ANY & ~parser->context->has;
    bool is_question = parser->context->loader->question;
    if (is_question && sensor->traits & SENSOR_DRAWS)
        return fault(parser, "%s draws a random number, which would change the match", sensor->name);
    if (is_question && missing && !(missing & NEEDS_IT))
        return fault(parser, "%s is about a unit; say which unit to ask it of", sensor->name);
    if (missing)
        return fault(parser, "%s can only be used %s", sensor->name,
                     missing & NEEDS_IT      ? "in a pick's where, min or max"
                     : missing & NEEDS_FRAME ? "in an action"
                                             : "by a unit");
    if (parser->context->traits) *parser->context->traits |= sensor->traits;
    Expression call = {
        .op = OP_SENSOR, .type = sensor->traits & NEEDS_IT ? parser->context->it : sensor->result, .sensor = sensor};
    bool open = take(parser, "("), more = open && !sees(parser, ")");
    for (int i = 0; sensor->parameters[i]; i++) {
        char letter = sensor->parameters[i], lower = (char)(letter | 0x20);
        ValueType type = parameter_type(lower);
        if (more) {
            call.operands[i] = convert(parser, parse(parser, 0, type == VALUE_NAME ? lower : 0), type);
            more = take(parser, ",");
        } else if (letter == 'U' || letter == 'P' || (letter == 'V' && parser->context->has & NEEDS_SELF)) {
            call.operands[i] = convert(parser, self_for(parser, sensor->name), type);
        } else if (letter == lower) {
            return fault(parser, "%s needs a %s as argument %d", sensor->name,
                         type == VALUE_NAME ? sort_title(lower) : value_type_title(type), i + 1);
        }
    }
    if (more) return fault(parser, "%s takes at most %zu arguments", sensor->name, strlen(sensor->parameters));
    if (open && !take(parser, ")")) return expected(parser, "\")\"");
    return make(parser, call);
}

static const Expression *parse_formula(Parser *parser, const cJSON *formula) {
    const Pick *pick = load_formula(parser->context, parser->node, formula, VALUE_ANY);
    if (!pick) return &blank;
    bool is_plain = !pick->single && !pick->where.count && !pick->limit;
    return make(parser, is_plain ? *pick->from : (Expression){.op = OP_PICK, .type = pick->type, .pick = pick});
}

static const Expression *parse_if(Parser *parser, char sort) {
    Expression choice = {.op = OP_IF, .operands = {convert(parser, parse(parser, 0, 0), VALUE_TRUTH)}};
    if (!take(parser, ",")) return expected(parser, "\",\"");
    choice.operands[1] = parse(parser, 0, sort);
    choice.type = choice.operands[1]->type;
    if (!take(parser, ",")) return expected(parser, "\",\"");
    choice.operands[2] = parse(parser, 0, choice.type == VALUE_NAME ? 'w' : 0);
    if (choice.type == VALUE_UNIT && choice.operands[2]->type != VALUE_GROUP) choice.type = choice.operands[2]->type;
    for (int i = 1; i <= 2; i++) choice.operands[i] = convert(parser, choice.operands[i], choice.type);
    return take(parser, ")") ? make(parser, choice) : expected(parser, "\")\"");
}

static const Expression *parse_total(Parser *parser, Operator op) {
    Expression total = {
        .op = op, .type = VALUE_NUMBER, .operands = {convert(parser, parse(parser, 0, 0), VALUE_GROUP)}};
    if (!take(parser, ",")) return expected(parser, "\",\", and then what to add up for each `it`");
    const Context *outer = parser->context;
    Context each = *outer;
    each.has |= NEEDS_IT;
    each.it = VALUE_UNIT;
    parser->context = &each;
    total.each = convert(parser, parse(parser, 0, 0), VALUE_NUMBER);
    parser->context = outer;
    return take(parser, ")") ? make(parser, total) : expected(parser, "\")\"");
}

/* A stat's name reads it, as the sensor `stat` would. */
static const Expression *parse_stat(Parser *parser, Name name, const char *word) {
    Expression call = {.op = OP_SENSOR, .type = VALUE_NUMBER, .sensor = find_sensor(parser, "stat")};
    call.operands[0] = make(parser, (Expression){.type = VALUE_NAME, .constant = name});
    if (take(parser, "(")) {
        call.operands[1] = convert(parser, parse(parser, 0, 0), VALUE_UNIT);
        if (!take(parser, ")")) return expected(parser, "\")\"");
    } else if (!rules_meaning(&parser->context->loader->setup->rules, name)->stat->of_players) {
        call.operands[1] = self_for(parser, word);
    }
    return make(parser, call);
}

static const Symbol *read_parameter(const Parser *parser, const char *word) {
    Symbols *parameters = parser->context->parameters;
    const Symbol *symbol = parameters ? find_symbol(parameters->items, parameters->count, word) : NULL;
    if (symbol && !parser->context->loader->question) parameters->items[symbol - parameters->items].is_read = true;
    return symbol;
}

/* One item of a parameter that is a list; or all of them, if they are points. */
static const Expression *parse_list(Parser *parser, const Symbol *symbol) {
    Expression list = symbol->meaning;
    if (!take(parser, "(")) {
        if (list.type != VALUE_POINT)
            return fault(parser, "%s is a list; write %s(0) for its first item, or size(%s)", symbol->text,
                         symbol->text, symbol->text);
        list.type = VALUE_POINTS;
        return make(parser, list);
    }
    list.op = OP_ITEM;
    list.operands[0] = convert(parser, parse(parser, 0, 0), VALUE_NUMBER);
    return take(parser, ")") ? make(parser, list) : expected(parser, "\")\"");
}

/* After `size`. NULL, with nothing read, unless such a parameter is its whole argument. */
static const Expression *parse_list_size(Parser *parser) {
    const char *from = parser->at;
    char word[LIMIT_NAME_BYTES + 1] = "";
    if (take(parser, "(") && sees(parser, "") && is_name_byte(*parser->at)) take_word(parser, word);
    const Symbol *symbol = read_parameter(parser, word);
    if (symbol && symbol->meaning.op == OP_LIST && take(parser, ")"))
        return make(parser, (Expression){.type = VALUE_NUMBER, .constant = symbol->meaning.constant * ONE});
    parser->at = from;
    return NULL;
}

/* Whether the word just read could be a name, though none is asked for: as the whole, or to be compared. */
static bool may_be_name(Parser *parser) {
    if (!sees(parser, "==") && !sees(parser, "!=")) return parser->takes_any && parser->nesting == 1 && !*parser->at;
    return !strchr("0123456789-", parser->at[2 + strspn(parser->at + 2, BLANKS)]);
}

/* Where a name of some sort is expected, the rules' names come before sensors. */
static const Expression *parse_word(Parser *parser, char sort) {
    const Context *context = parser->context;
    const Setup *setup = context->loader->setup;
    const char *from = parser->at;
    char word[LIMIT_NAME_BYTES + 1];
    take_word(parser, word);
    Suggestion suggestion = {.typed = word};
    const Symbol *symbol = find_symbol(constants, COUNT_OF(constants), word);
    if (symbol) return make(parser, symbol->meaning);
    if ((symbol = read_parameter(parser, word)) && symbol->meaning.op == OP_LIST)
        return spell(parser, parse_list(parser, symbol), from);
    if (symbol) return spell(parser, make(parser, symbol->meaning), from);
    const Expression *size = strcmp(word, "size") ? NULL : parse_list_size(parser);
    if (size) return spell(parser, size, from);
    const Sensor *sensor = find_sensor(parser, word);
    Name name = names_find(&setup->names, word);
    bool is_name = name && name_is_of_sort(setup, name, sort) && !sees(parser, "(");
    const cJSON *formula = sees(parser, "(") ? NULL : formula_find(setup, word);
    bool yields = formula || (sensor && sensor->traits & SENSOR_YIELDS);
    if (!sort && (!sensor || yields) && rules_meaning(&setup->rules, name)->stat)
        return spell(parser, parse_stat(parser, name, word), from);
    if (is_name && (sort || (yields ? may_be_name(parser) : !sensor)))
        return make(parser, (Expression){.type = VALUE_NAME, .constant = name});
    if (!strcmp(word, "if") && take(parser, "(")) return spell(parser, parse_if(parser, sort), from);
    if ((!strcmp(word, "sum") || !strcmp(word, "mean")) && take(parser, "("))
        return spell(parser, parse_total(parser, *word == 's' ? OP_SUM : OP_MEAN), from);
    if (formula) return spell(parser, parse_formula(parser, formula), from);
    if (sensor) return spell(parser, parse_call(parser, sensor), from);

    for (int i = 0; i < 2; i++) {
        const Symbols *marked = i ? context->memories : context->slots;
        if (marked && find_symbol(marked->items, marked->count, word))
            return fault(parser, "write %c%s for the %s", i ? '@' : '$', word, i ? "memory" : "focus slot");
    }
    bool wants_name = sort && !sees(parser, "(");
    if (!wants_name)
        EACH_IN_REGISTRY (Sensor, known, context->loader->setup->vocabulary->sensors)
            suggestion_offer(&suggestion, known->name);
    if (!sees(parser, "(")) suggest_names(setup, sort, &suggestion);
    suggest_symbols(context->parameters, &suggestion);
    for (formula = setup->formulas ? setup->formulas->child : NULL; formula; formula = formula->next)
        suggestion_offer(&suggestion, formula->string);
    return unknown(parser, wants_name ? sort_title(sort) : "sensor or name", &suggestion);
}

static const Expression *combine(const Parser *parser, Operator op, const Expression *left, const Expression *right) {
    bool logical = op == OP_AND || op == OP_OR, equality = op == OP_EQUAL || op == OP_UNEQUAL;
    ValueType operand = logical ? VALUE_TRUTH : equality && left->type < VALUE_GROUP ? left->type : VALUE_NUMBER;
    left = convert(parser, left, operand);
    right = convert(parser, right, operand);
    return make(parser, (Expression){.op = op,
                                     .type = logical || operator_compares(op) ? VALUE_TRUTH : VALUE_NUMBER,
                                     .operands = {left, right}});
}

const Expression *load_question(const Context *context, const cJSON *node, ValueType type) {
    Reader *reader = context->loader->reader;
    if (type != VALUE_TRUTH || !cJSON_IsArray(node)) return load_expression(context, node, type, 0);
    const Expression *all = NULL;
    if (!json_list(reader, node, LIMIT_BOT_SLOTS))
        json_fail(reader, node, ERROR_INVALID, "give at least one condition");
    JSON_EACH (item, reader, node) {
        const Expression *next = load_expression(context, item, type, 0);
        all = all && next ? combine(&(Parser){.context = context}, OP_AND, all, next) : next;
    }
    return reader->failed ? NULL : all;
}

/* A question can bring in no word of its own. */
static const Expression *parse_quoted(Parser *parser) {
    const Loader *loader = parser->context->loader;
    const Names *names = &loader->setup->names;
    char word[LIMIT_NAME_BYTES + 1];
    take_word(parser, word);
    if (!take(parser, "'")) return expected(parser, "a closing quote");
    Name name = loader->question ? names_find(names, word) : load_new_name(loader, parser->node, word);
    if (name) return make(parser, (Expression){.type = VALUE_NAME, .constant = name});
    Suggestion suggestion = {.typed = word};
    for (name = -WORD_COUNT; name <= names->texts.count; name++)
        if (name) suggestion_offer(&suggestion, names_text(names, name));
    return unknown(parser, "word", &suggestion);
}

static const Expression *parse_operand(Parser *parser, char sort) {
    const char *from = parser->at += strspn(parser->at, BLANKS);
    if (take(parser, "not")) {
        const Expression *denied = convert(parser, parse(parser, NOT_BINDS, 0), VALUE_TRUTH);
        return spell(parser, make(parser, (Expression){.op = OP_NOT, .type = VALUE_TRUTH, .operands = {denied}}), from);
    }
    if (take(parser, "-")) return combine(parser, OP_SUBTRACT, &blank, parse(parser, MINUS_BINDS, 0));
    if (take(parser, "$")) return spell(parser, parse_symbol(parser, parser->context->slots, "focus slot"), from);
    if (take(parser, "@")) return spell(parser, parse_memory(parser), from);
    if (take(parser, "(")) {
        const Expression *inner = parse(parser, 0, sort);
        return take(parser, ")") ? inner : expected(parser, "\")\"");
    }
    if (take(parser, "'")) return parse_quoted(parser);
    return *parser->at >= '0' && *parser->at <= '9' ? parse_number(parser) : parse_word(parser, sort);
}

static const Infix *take_infix(Parser *parser, int binds) {
    parser->at += strspn(parser->at, BLANKS);
    for (int i = 0; i < COUNT_OF(infixes); i++)
        if (*parser->at == infixes[i].token[0] && sees(parser, infixes[i].token))
            return infixes[i].binds > binds && take(parser, infixes[i].token) ? &infixes[i] : NULL;
    return NULL;
}

static const Expression *parse(Parser *parser, int binds, char sort) {
    if (parser->nesting == MOST_NESTING) return fault(parser, "the nesting is over the limit of %d", MOST_NESTING);
    parser->nesting++;
    const char *from = parser->at + strspn(parser->at, BLANKS);
    const Expression *left = parse_operand(parser, sort);
    for (const Infix *infix; !reader_of(parser)->failed && (infix = take_infix(parser, binds));) {
        const Expression *right = parse(parser, infix->binds, left->type == VALUE_NAME ? 'w' : 0);
        left = spell(parser, combine(parser, infix->op, left, right), from);
    }
    parser->nesting--;
    return left;
}

const Expression *parse_expression(const Context *context, const cJSON *node, const char *text, ValueType wanted,
                                   char sort) {
    text = arena_copy_text(loader_arena(context->loader), text);
    Parser parser = {context, node, text, text, 0, wanted == VALUE_ANY};
    const Expression *expression = parse(&parser, 0, wanted == VALUE_NAME ? sort : 0);
    if (*parser.at) expected(&parser, "an operator (+ - * / % == != < <= > >= and or)");
    expression = convert(&parser, expression, wanted);
    return context->loader->reader->failed ? NULL : expression;
}

const Expression *load_expression(const Context *context, const cJSON *node, ValueType wanted, char sort) {
    Reader *reader = context->loader->reader;
    if (cJSON_IsNumber(node)) {
        Parser parser = {context, node, "a number", "", 0};
        const int64_t most = (int64_t)LIMIT_AMOUNT * ONE;
        const Expression *number = convert(
            &parser,
            make(&parser, (Expression){.type = VALUE_NUMBER, .constant = json_fixed(reader, node, -most, most, 0)}),
            wanted);
        return reader->failed ? NULL : number;
    }
    const char *text = cJSON_IsBool(node) ? cJSON_IsTrue(node) ? "true" : "false"
                                          : json_text(reader, node, LIMIT_EXPRESSION_BYTES, NULL);
    return text ? parse_expression(context, node, text, wanted, sort) : NULL;
}

Name load_source_text(const Loader *loader, const cJSON *node) {
    char number[32];
    const char *text = cJSON_IsString(node) ? node->valuestring : cJSON_IsTrue(node) ? "true" : "false";
    if (cJSON_IsNumber(node)) {
        snprintf(number, sizeof number, "%.15g", node->valuedouble);
        text = number;
    }
    if (loader->reader->failed) return 0;
    return loader->question ? names_find(&loader->setup->names, text) : names_intern(&loader->setup->names, text);
}
