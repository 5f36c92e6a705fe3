/* Checks a file from outside, whole, so that what passes can be read like any other record.
 *
 * Nothing is simulated: whether the record is what the engine would play is for verify to say. */
#pragma once

#include "store/parcel.h"

/* Opens the parcel, and checks every visible match in it. Call parcel_close whatever the result. */
bool audit_file(Parcel *parcel, const char *path, Error *error);
