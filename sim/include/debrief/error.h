/* An error is a stable code, a message that says how to mend it and, for a JSON document, a
 * pointer to the value at fault. A function that can fail fills one and returns false or NULL. */
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

/* X(constant, code, HTTP status, title) */
#define ERROR_CODES(X)                                                              \
    X(BAD_JSON, "bad_json", 400, "The text is not readable JSON")                   \
    X(BAD_MAP, "bad_map", 400, "The map file is not readable")                      \
    X(BAD_QUERY, "bad_query", 400, "A query parameter or header is not readable")   \
    X(BAD_FILE, "bad_file", 400, "The file is not a readable Debrief database")     \
    X(UNAUTHORIZED, "unauthorized", 401, "A valid token is needed")                 \
    X(FORBIDDEN, "forbidden", 403, "The caller may not do this")                    \
    X(NOT_FOUND, "not_found", 404, "There is no such thing")                        \
    X(WRONG_METHOD, "wrong_method", 405, "The route does not take this method")     \
    X(FINISHED, "match_finished", 409, "The match is finished")                     \
    X(PAUSED, "match_paused", 409, "The match is paused")                           \
    X(WRONG_CLOCK, "wrong_clock", 409, "The match's clock does not allow this")     \
    X(KEY_REUSED, "key_reused", 409, "The key was used for another command")        \
    X(READ_ONLY, "read_only", 409, "Shipped documents cannot be changed")           \
    X(OLD_ENGINE, "other_engine", 409, "Another engine version recorded the match") \
    X(TOO_LARGE, "too_large", 413, "The body is too large")                         \
    X(INVALID, "invalid", 422, "A value is wrong")                                  \
    X(UNKNOWN_FIELD, "unknown_field", 422, "A field is not known")                  \
    X(UNKNOWN_NAME, "unknown_name", 422, "A name is not known")                     \
    X(OFF_MAP, "off_map", 422, "A point is outside the map")                        \
    X(PAST_TICK, "past_tick", 422, "The tick has passed")                           \
    X(NOT_YOURS, "not_your_unit", 422, "The unit was never the player's")           \
    X(LIMIT, "over_limit", 422, "A stated limit is passed")                         \
    X(BAD_SQL, "bad_sql", 422, "The query cannot be run")                           \
    X(NEWER_FORMAT, "newer_format", 422, "A later release wrote this")              \
    X(DAMAGED, "damaged", 500, "The record is damaged")                             \
    X(SYSTEM, "system", 500, "The operating system refused")                        \
    X(STORAGE, "storage", 503, "The database cannot be used now")                   \
    X(BUSY, "busy", 503, "The service is out of capacity")                          \
    X(STOPPING, "stopping", 503, "The service is stopping")                         \
    X(DISK_FULL, "disk_full", 507, "The disk is full")                              \
    X(HUNG_UP, "hung_up", 499, "The client hung up")

typedef enum ErrorCode {
    ERROR_NONE,
#define X(constant, code, status, title) ERROR_##constant,
    ERROR_CODES(X)
#undef X
        ERROR_CODE_COUNT
} ErrorCode;

typedef struct ErrorSpec {
    const char *code;
    int status;
    const char *title;
} ErrorSpec;

extern const ErrorSpec error_specs[ERROR_CODE_COUNT];

typedef struct Error {
    ErrorCode code;
    bool has_pointer;
    char pointer[256]; /* RFC 6901; "" is the whole document */
    char detail[640];
} Error;

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

void error_format(Error *error, ErrorCode code, const char *format, ...) PRINTF_LIKE(3);
void error_format_list(Error *error, ErrorCode code, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

static inline bool error_raised(void) {
    return false;
}

/* Fills the error and yields false, so that a check can end with `return error_set(...)`. */
#define error_set(...) (error_format(__VA_ARGS__), error_raised())

/* Puts context in front of the detail. */
void error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Puts a path in front of the pointer, for a document that stands inside another. */
void error_nest(Error *error, const char *format, ...) PRINTF_LIKE(2);
/* Takes such a path off again. False, with nothing changed, if the pointer does not lead through it. */
bool error_unnest(Error *error, const char *format, ...) PRINTF_LIKE(2);

/* Finds the known name nearest to a mistyped one: set `typed`, then offer each known name. */
typedef struct Suggestion {
    const char *typed;
    const char *nearest;
    int32_t edits;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *known);

/* Sets `unknown <what> "<typed>"; the nearest known is "<nearest>"`, and returns false. */
bool error_unknown(Error *error, ErrorCode code, const char *what, const Suggestion *suggestion);
