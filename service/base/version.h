#pragma once

#define DEBRIEF_VERSION "0.2.0"
