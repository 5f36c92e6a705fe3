/* Bugs assert, in a release too: a crash loses a tick that can be played again, while a broken invariant would be
 * recorded as truth. Bad input never asserts. */
#pragma once

#undef NDEBUG
#include <assert.h>
