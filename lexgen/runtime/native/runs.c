/* The ranges by which runs.h passes over a run. */
#include "native.h"

/* Choose the ranges with the most printable characters. They leave out 0 and 255, since narrowing
 * turns every wider character into one of those. */
INTERNAL void describe_run(Run *run, uint8_t loops[256])
{
    loops[0] = loops[255] = 0;
    for (int range = 0, low = 0, high = 0; range < RANGES; range++) {
        for (int first = 1, best = 0; first < 255; first++) {
            int last = first, weight = 0;
            for (; loops[last]; last++) {
                weight += last >= ' ' && last <= '~' ? 256 : 1;
            }
            if (weight > best) {
                best = weight;
                low = first;
                high = last - 1;
            }
            first = last;
        }
        memset(loops + low, 0, high - low + 1); /* If none is left, the last one is repeated. */
        memset(run->low[range], low, 16);
        memset(run->span[range], high - low, 16);
    }
}
