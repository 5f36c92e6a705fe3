/* The engine's terms, for those who write expressions. */
#pragma once

#include "base/writer.h"

/* {"terms"} */
void vocabulary_write(Writer *writer);
