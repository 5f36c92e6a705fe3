/* How much one seat may have waiting in a match, and stored in it. */
#pragma once

#include "play/play.h"

/* Whether the seat may add so many inputs, which name so many units between them. */
bool allowance_check(Play *play, int32_t seat, int32_t inputs, int64_t units, Error *error);

/* Counts an input that allowance_check has let in, by the length of its texts. */
void allowance_spend(Play *play, int32_t seat, size_t text_bytes);

/* How many units a waiting input counts as. A decision counts by its size. */
int32_t allowance_units(const Command *input);
