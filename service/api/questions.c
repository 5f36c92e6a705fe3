/* Questions that run the engine. */
#include "api/long_work.h"
#include "api/routes.h"
#include "ask/eval.h"
#include "ask/find.h"
#include "ask/vocabulary.h"
#include "trial/judge.h"
#include "trial/odds.h"
#include "trial/shrink.h"

#include <stdlib.h>

static bool eval(Call *call, const Patience *patience) {
    EvalRequest request = {call->body, call->seat, patience, &call->warnings};
    return eval_write(call->db, call->match, &request, call->writer, call->error);
}

static bool find(Call *call, const Patience *patience) {
    Search search = {.patience = patience, .warnings = &call->warnings};
    bool ok =
        search_read(&search, call->body, call->error) && search_match(&search, call->db, call->match, call->error);
    search_write(&search, call->writer);
    free(search.found.items);
    return ok;
}

static bool odds(Call *call, const Patience *patience) {
    OddsRequest request = {.json = call->body, .patience = patience, .warnings = &call->warnings};
    return odds_write(call->db, call->match, &request, call->writer, call->error);
}

static bool shrink(Call *call, const Patience *patience) {
    ShrinkRequest request = {.json = call->body, .patience = patience, .warnings = &call->warnings};
    return shrink_write(call->db, call->match, &request, call->writer, call->error);
}

static bool test(Call *call, const Patience *patience) {
    return judge_write(call->db, call->body, patience, call->writer, &call->warnings, call->error);
}

bool api_post_eval(Call *call) {
    return long_work_run(call, eval);
}

bool api_post_find(Call *call) {
    return long_work_run(call, find);
}

bool api_post_odds(Call *call) {
    return long_work_run(call, odds);
}

bool api_post_shrink(Call *call) {
    return long_work_run(call, shrink);
}

bool api_post_test(Call *call) {
    return long_work_run(call, test);
}

bool api_get_vocabulary(Call *call) {
    vocabulary_write(call->writer);
    return true;
}
