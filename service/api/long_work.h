/* Questions that may take long. Each runs at a low priority, so that no live match waits for it, and ends when its
 * client hangs up, its time runs out or the service stops. */
#pragma once

#include "api/call.h"
#include "ask/patience.h"

enum { LONG_WORK_MOST_S = 120, LONG_WORK_AT_ONCE = 8 };

typedef bool LongWork(Call *call, const Patience *patience);

bool long_work_run(Call *call, LongWork *work);
