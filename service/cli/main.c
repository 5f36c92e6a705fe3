#include "base/version.h"

#include <stdio.h>

int main(void) {
    puts("debrief " DEBRIEF_VERSION);
    return 0;
}
