/* A filter that picks nothing fails, so that a slip of the finger does not pass for success. */
#include "support/process.h"

#include <unistd.h>

/* A command in the root of the tree, in which $tests is this program, and what it must say. */
static const char *const slips[][2] = {
    {"\"$tests\" tpyo", "No test has \"tpyo\""},
    {"\"$tests\" test_assets,tpyo", "No test has \"tpyo\""},
    {"\"$tests\" test_assets tpyo", "No test has \"tpyo\""},
    {"\"$tests\" test_assets,", "No test has \"\""},
    {"python3 tests/limits/check_limits.py debrief most_rows,tpyo", "No check has \"tpyo\""},
    {"make -n fuzz ONLY=rules,tpyo", "ONLY has no \"tpyo\""},
    {"make -n fuzz ONLY=,", "ONLY has no \",\""},
    {"make -n lint FILES='sim/*/*.c sim/tpyo/*'", "no source file in \"sim/tpyo/*\""},
    {"make -n format FILES=sim", "no source file in \"sim\""},
};

TEST_EACH(a_word_that_picks_nothing_fails, i, COUNT_OF(slips)) {
    Outcome outcome = shell("cd '%s' && tests=/proc/%d/exe && unset MAKEFLAGS && %s",
                            (char *)test_keep(getcwd(NULL, 0)), getpid(), slips[i][0]);
    ck_assert_int_ne(outcome.status, 0);
    assert_contains(outcome.err, slips[i][1]);
}
