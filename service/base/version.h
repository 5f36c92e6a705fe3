#pragma once

#define DEBRIEF_VERSION "0.1.0"
