#include "trial/judge.h"

#include "base/warnings.h"
#include "trial/verdict.h"

enum { MOST_FAILURES_TOLD = 1000 };

static bool refuse_sql(const Scenario *scenario, Error *error) {
    for (int32_t i = 0; i < scenario->expectations.count; i++) {
        if (scenario->expectations.items[i].kind != EXPECT_SQL) continue;
        error_format(error, ERROR_INVALID, "only `debrief test` tries an expectation in SQL");
        error_nest(error, "/expect/%d/sql", i);
        return false;
    }
    return true;
}

bool judge_write(Db *db, const cJSON *document, const Patience *patience, Writer *writer, Warnings *warnings,
                 Error *error) {
    Scenario scenario;
    int32_t failures = 0;
    bool ok = scenario_load(&scenario, db, cJSON_Duplicate(document, true), error) && refuse_sql(&scenario, error);
    warnings_append(warnings, &scenario.warnings);
    writer_object(writer, NULL);
    writer_array(writer, "failures");
    for (int32_t i = 0; ok && i < scenario.seeds.count; i++) {
        Verdict verdict = {scenario.seeds.items[i]};
        ok = patience_holds(patience, error) && verdict_reach(&verdict, &scenario, NULL, false, patience, error);
        if (!i) warnings_append(warnings, &verdict.warnings);
        for (int32_t at = 0; at < verdict.failures.count && failures++ < MOST_FAILURES_TOLD; at++) {
            writer_object(writer, NULL);
            failure_write(&verdict.failures.items[at], &scenario, verdict.seed, writer);
            writer_end(writer);
        }
        verdict_free(&verdict);
    }
    writer_end(writer);
    writer_bool(writer, "ok", !failures);
    writer_int(writer, "seeds", scenario.seeds.count);
    writer_end(writer);
    scenario_free(&scenario);
    return ok;
}
