#include "cli/request.h"

#include "base/json_edit.h"

#include <stdlib.h>

void request_add_flags(cJSON *request, const Invocation *invocation, const char *const *flags) {
    for (; *flags; flags++)
        for (const Flag *flag = invocation->flags.items; flag < invocation->flags.items + invocation->flags.count;
             flag++) {
            const Option *option = flag->option;
            if (!flag->given || strcmp(option->name, *flags) != 0) continue;
            json_put(request, *flags + 2,
                     !option->value ? cJSON_CreateTrue()
                     : option->high ? cJSON_CreateNumber((double)option_int(invocation, *flags, 0))
                                    : cJSON_CreateString(flag->given));
        }
}

static cJSON *read_condition(const Invocation *invocation, bool is_needed, Error *error) {
    const char *whole = option_text(invocation, "--when");
    cJSON *when = cJSON_CreateObject();
    request_add_flags(when, invocation, REQUEST_FLAGS("--if", "--for", "--unit", "--player", "--lasting", "--fog"));
    bool has_flags = when->child;
    if (!whole && json_get(when, "if")) return when;
    cJSON_Delete(when);
    if (whole && has_flags) {
        error_format(error, ERROR_INVALID, "--when is the whole condition; put the rest in its JSON");
    } else if (whole) {
        if ((when = json_parse(whole, strlen(whole), error))) return when;
        error_prefix(error, "--when takes JSON, and --if an expression: ");
    } else if (has_flags || is_needed) {
        error_format(error, ERROR_INVALID, "give a condition, with --if or --when");
    }
    return NULL;
}

cJSON *request_with_condition(const Invocation *invocation, bool is_needed) {
    Error error = {0};
    cJSON *when = read_condition(invocation, is_needed, &error);
    if (error.code) exit(cli_misuse(invocation->subcommand, &error));
    cJSON *request = cJSON_CreateObject();
    if (when) json_put(request, "when", when);
    return request;
}

bool request_blame_flag(const Invocation *invocation, bool ok, Error *error) {
    if (ok || !error->has_pointer) return ok;
    char name[sizeof error->pointer];
    const char *key = error->pointer + (strncmp(error->pointer, "/when/", 6) ? 0 : 5);
    snprintf(name, sizeof name, "%.*s", (int)strcspn(key + !!*key, "/"), key + !!*key);
    for (const Flag *flag = invocation->flags.items; flag < invocation->flags.items + invocation->flags.count; flag++) {
        if (!flag->given || strcmp(flag->option->name + 2, name) != 0) continue;
        error_prefix(error, "--%s: ", name);
        *error->pointer = '\0';
    }
    if (!strcmp(name, "expression")) *error->pointer = '\0';
    return false;
}
