/* What the files of `debrief test` share: test.c finds and plays the scenarios, and test_report.c tells the results. */
#pragma once

#include "cli/database.h"
#include "trial/verdict.h"

/* One scenario with one seed. */
typedef struct Result {
    Verdict verdict;
    Scenario played; /* of a failure: see host_scenario */
    int64_t match;   /* that keeps a failure; 0 for none */
    int64_t took_us;
} Result;

typedef struct TestFile {
    char *path;
    Scenario scenario;
    Error error;     /* its code is ERROR_NONE unless it could not be loaded or played */
    Result *results; /* for each seed */
    int32_t taken;
} TestFile;

typedef VEC(TestFile) TestFiles;

int32_t test_file_count_failures(const TestFile *file);

/* Prints the results, as JSON if that is asked for. */
void test_report(const Invocation *invocation, const TestFiles *files);

bool test_write_junit(const Invocation *invocation, const TestFiles *files, const char *path, Error *error);
