// The prelude for a host C compiler. The simulator includes it too, for the struct.

// What the running work-item sees. `line` tells one barrier from another.
struct impel_sim {
    unsigned thread;
    unsigned group;
    unsigned width;
    unsigned cluster_groups;
    void *(*shared_of)(unsigned group);
    void (*barrier)(int line);
    // Waits for the sub-group, and returns every lane's value.
    const unsigned *(*exchange)(unsigned value, int line);
    // Lets other groups run.
    void (*pause)(void);
};

#ifndef IMPEL_SIM_HOST
#include <math.h>
#include <stdbool.h>

#define IMPEL_PRELUDE_VERSION 1

#if !IMPEL_SIM_F64
#define double impel_sim_has_no_double
#endif

#define IMPEL_FN static inline
#define IMPEL_GLOBAL
#define IMPEL_LOCAL
#define IMPEL_MATH32(name) name##f

static const struct impel_sim *impel_sim;

// The exported function has the same type for every kernel, whatever the size of its words.
#define IMPEL_KERNEL(name, size, resident) IMPEL_KERNEL_NAMED(name)
#define IMPEL_KERNEL_NAMED(name)                              \
    static void impel_item_##name(impel_words words);         \
    void name(const struct impel_sim *sim, const void *words) \
    {                                                         \
        impel_sim = sim;                                      \
        impel_item_##name(*(const impel_words *)words);       \
    }                                                         \
    static void impel_item_##name

#define IMPEL_SHARED(type, name) type *name = impel_sim->shared_of(impel_sim->group)

#define impel_thread() (impel_sim->thread)
#define impel_group() (impel_sim->group)
#define impel_barrier() impel_sim->barrier(__LINE__)
#define impel_pause() impel_sim->pause()
// With these two, structs are moved by wide accesses and kept as words, as on NVIDIA's cards.
#define impel_keep_apart()
#define impel_hide(first, second) __asm__("" : "+r"(first), "+r"(second))
#define impel_popcount32(bits) ((unsigned)__builtin_popcount(bits))

IMPEL_FN unsigned impel_clz32(unsigned bits)
{
    return bits ? (unsigned)__builtin_clz(bits) : 32;
}

#define impel_subgroup_barrier() ((void)impel_sim->exchange(0, __LINE__))
#define impel_shuffle(value, lane) (impel_sim->exchange(value, __LINE__)[lane])
#define impel_ballot(condition) impel_gather_votes(impel_sim->exchange(!!(condition), __LINE__))

IMPEL_FN unsigned long impel_gather_votes(const unsigned *votes)
{
    unsigned long lanes = 0;
    for (unsigned lane = impel_sim->width; lane-- > 0;)
        lanes = lanes << 1 | votes[lane];
    return lanes;
}

#define impel_local_add32(at, value) __sync_fetch_and_add((unsigned *)(at), value)
#define impel_cas32(at, old, value) __sync_val_compare_and_swap((unsigned *)(at), old, value)
#define impel_local_cas32 impel_cas32
#define impel_cas64(at, old, value) __sync_val_compare_and_swap((unsigned long *)(at), old, value)

// Other groups get to run before each store, and so see messages that are half written.
#define impel_load32(at) (*(const volatile unsigned *)(at))
#define impel_load64(at) (*(const volatile unsigned long *)(at))
#define impel_store32(at, value) (impel_pause(), (void)(*(volatile unsigned *)(at) = (value)))
#define impel_store64(at, value) (impel_pause(), (void)(*(volatile unsigned long *)(at) = (value)))

// A cluster is as many groups as run at once.
#define IMPEL_CLUSTER_KERNEL(name, size, groups) IMPEL_KERNEL_NAMED(name)

static unsigned long impel_arrivals;
static unsigned long impel_awaited[8];

IMPEL_FN void impel_cluster_arrive(void)
{
    const unsigned groups = impel_sim->cluster_groups;
    impel_barrier();
    if (impel_thread() == 0)
        impel_awaited[impel_group()] = (impel_arrivals++ / groups + 1) * groups;
}

IMPEL_FN void impel_cluster_wait(void)
{
    while (impel_thread() == 0 && impel_arrivals < impel_awaited[impel_group()])
        impel_pause();
    impel_barrier();
}

IMPEL_FN void *impel_cluster_local(void *at, unsigned group)
{
    return (char *)impel_sim->shared_of(group) +
           ((char *)at - (char *)impel_sim->shared_of(impel_group()));
}

typedef struct {
    unsigned long value;
    unsigned long bytes_due;
} impel_mailbox;

#define impel_mailbox_open(box, value, bytes) (*(box) = (impel_mailbox){value, bytes})

#define IMPEL_SEND(name, T, combined)                             \
    IMPEL_FN void impel_send_##name(impel_mailbox *own, T b)      \
    {                                                             \
        impel_mailbox *const first = impel_cluster_local(own, 0); \
        const T a = (T)first->value;                              \
        first->value = (T)(combined);                             \
        first->bytes_due -= sizeof(T);                            \
    }
IMPEL_SEND(add32, unsigned, a + b)
IMPEL_SEND(min32, unsigned, a < b ? a : b)
IMPEL_SEND(max32, unsigned, a < b ? b : a)
IMPEL_SEND(and32, unsigned, (a & b))
IMPEL_SEND(or32, unsigned, a | b)
IMPEL_SEND(xor32, unsigned, a ^ b)
IMPEL_SEND(add64, unsigned long, a + b)

#define IMPEL_POST(T, box, group, at, value)         \
    (*(T *)impel_cluster_local(at, group) = (value), \
     ((impel_mailbox *)impel_cluster_local(box, group))->bytes_due -= sizeof(T))
#define impel_post32(box, group, at, value) IMPEL_POST(unsigned, box, group, at, value)
#define impel_post64(box, group, at, value) IMPEL_POST(unsigned long, box, group, at, value)

IMPEL_FN unsigned long impel_mailbox_receive(const impel_mailbox *box)
{
    while (box->bytes_due > 0)
        impel_pause();
    return box->value;
}
#endif
