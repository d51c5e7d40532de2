// Knows nothing of Sonde: the host sets that up.
#include "work.h"

int main(void) {
    for (;;)
        work();
}
