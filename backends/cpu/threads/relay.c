// Turn-taking: a short spin, since the turn is usually near, then yielding, and last a futex.
//
// A thread that sleeps is late for its turn by the time that waking takes. If that made the next
// one sleep too, every turn from then on would be as late. So a thread sleeps only once the turn
// has stood still for much longer than that.
#include "backends/cpu/threads/relay.h"

#include "backends/cpu/threads/threads.h"

#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    PATIENCE_NS = 1000 * 1000
};

// The bit set keeps a pass from waking those whose turn is still to come.
static void futex(cpu_relay *relay, int operation, uint32_t value, uint64_t tile)
{
    syscall(SYS_futex, &relay->turn, operation, value, NULL, NULL, 1U << tile % 32);
}

void cpu_relay_wait(cpu_relay *relay, uint64_t tile)
{
    for (uint32_t spin = 0; spin < CPU_SPINS; spin++) {
        if (relay->turn == (uint32_t)tile)
            return;
        cpu_pause();
    }
    uint64_t moved = cpu_nanoseconds();
    for (uint32_t seen = relay->turn; cpu_nanoseconds() - moved < PATIENCE_NS; sched_yield()) {
        const uint32_t turn = relay->turn;
        if (turn == (uint32_t)tile)
            return;
        moved = turn == seen ? moved : cpu_nanoseconds();
        seen = turn;
    }
    relay->sleepers++;
    for (uint32_t turn; (turn = relay->turn) != (uint32_t)tile;)
        futex(relay, FUTEX_WAIT_BITSET_PRIVATE, turn, tile);
    relay->sleepers--;
}

void cpu_relay_pass(cpu_relay *relay, uint64_t tile)
{
    relay->turn = (uint32_t)(tile + 1);
    if (relay->sleepers)
        futex(relay, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, tile + 1);
}

uint64_t cpu_relay_add(cpu_relay *relay, uint64_t tile, uint64_t count)
{
    cpu_relay_wait(relay, tile);
    const uint64_t before = relay->count;
    relay->count += count;
    cpu_relay_pass(relay, tile);
    return before;
}
