/* Warnings, as replies carry them. */
#pragma once

#include "base/writer.h"
#include "debrief/warning.h"

/* Writes the member "warnings", unless there are none. */
void warnings_write(const Warnings *warnings, Writer *writer);

/* The same, into a reply that is a whole JSON object already. */
void warnings_attach(const Warnings *warnings, Text *reply);
