/* Checks a file from outside, whole, so that what passes can be read like any other record.
 *
 * Nothing is simulated: whether the record is what the engine would play is for verify to say. */
#pragma once

#include "transfer/import_file.h"

/* Opens the file, and checks every visible match in it. Call import_file_close whatever the result. */
bool import_check(ImportFile *file, const char *path, Error *error);
