#include "debrief/error.h"
#include "support/test.h"

TEST(an_unknown_name_gets_the_nearest_known_one) {
    Suggestion suggestion = {.typed = "Wokrer"};
    suggestion_offer(&suggestion, "soldier");
    suggestion_offer(&suggestion, "worker");
    suggestion_offer(&suggestion, "wolf");
    Error error;
    ck_assert(!error_unknown(&error, ERROR_UNKNOWN_NAME, "type", &suggestion));
    ck_assert_str_eq(error.detail, "unknown type \"Wokrer\"; the nearest known is \"worker\"");
}

TEST(context_goes_in_front_of_the_detail_and_the_pointer) {
    Error error;
    error_format(&error, ERROR_INVALID, "too big");
    error_nest(&error, "/hp");
    error_nest(&error, "/units/%d", 3);
    error_prefix(&error, "%s: ", "setup.json");
    ck_assert_str_eq(error.pointer, "/units/3/hp");
    ck_assert_str_eq(error.detail, "setup.json: too big");
}
