/* Has programs play, and gathers what they send. */
#pragma once

#include "play/programs.h"
#include "trial/scenario.h"

/* For Programs.gather_inputs. */
bool host_match(const Programs *programs, Store *store, int64_t match, int32_t tick, Error *error);

/* Makes `played` the scenario as it goes with this seed: with the inputs of its programs, if it seats any, after its
 * own. It borrows all else, so release it with host_scenario_free, whatever the result. */
bool host_scenario(const Programs *programs, const Scenario *scenario, uint32_t seed, Scenario *played, Error *error);
void host_scenario_free(Scenario *played);
