// Moves elements between registers and device memory by the widest accesses that their size allows,
// of up to 16 bytes.

#define WIDEST_ACCESS(bytes) ((bytes) % 16 == 0 ? 16 : (bytes) & ~((bytes)-1))

typedef struct __attribute__((aligned(16))) {
    u32 words[4];
} quad;

// Stores `count` quads (16 bytes each) from every lane, where each lane's destination follows that
// of the lane before. A quad fills only half of a 32-byte cache sector, which costs as much as
// filling all of it. So pairs of neighbouring lanes exchange quads, and fill a sector together.
IMPEL_FN void store_quads(IMPEL_GLOBAL quad *to, const quad *own, u32 count)
{
#if LANES > 1
    const bool is_odd = lane() % 2;
    to -= is_odd ? count - 1 : 0;
    UNROLLED (round, count) {
        const bool even_has_own = 2 * round < count;
        const bool odd_has_own = 2 * round + 1 >= count;
        quad stored;
        UNROLLED (i, 4) {
            const u32 for_even = own[2 * round % count].words[i];
            const u32 for_odd = own[(2 * round + 1) % count].words[i];
            stored.words[i] = is_odd ? for_odd : for_even;
            if (even_has_own && odd_has_own)
                continue;
            const u32 got = impel_shuffle(even_has_own ? for_odd : for_even, lane() ^ 1);
            stored.words[i] = is_odd == even_has_own ? got : stored.words[i];
        }
        to[2 * round] = stored;
    }
#endif
}

// clang-format off

// These load and store a pack: PACK adjacent elements, in memory that is known to be aligned for
// them. All the lanes of a sub-group must store together, to consecutive packs.
#define QUADS_IN_PACK(T) (LANES > 1 && PACK * sizeof(T) % 16 == 0 ? PACK * sizeof(T) / 16 : 0)
#define DECLARE_PACK(T, name) \
    typedef union __attribute__((aligned(WIDEST_ACCESS(PACK * sizeof(T))))) { \
        T items[PACK]; \
    } name##_pack; \
    name##_pack name
#define LOAD_PACK(T, name, memory, first) \
    DECLARE_PACK(T, name) = *(IMPEL_GLOBAL const name##_pack *)((memory) + (first) * sizeof(T)); \
    impel_keep_apart()
#define STORE_PACK(T, name, memory, first) \
    if (QUADS_IN_PACK(T) > 1) { \
        union { name##_pack pack; quad quads[WORD_COUNT(name##_pack, quad)]; } both; \
        both.pack = name; \
        store_quads((IMPEL_GLOBAL quad *)((memory) + (first) * sizeof(T)), both.quads, \
                    QUADS_IN_PACK(T)); \
    } else { \
        *(IMPEL_GLOBAL name##_pack *)((memory) + (first) * sizeof(T)) = name; \
    }

// These load and store one element. A struct's alignment is usually less than its size, which
// forces narrow accesses, but an array of structs nearly always starts at a multiple of 16 bytes.
// So they test the array's address at run time, and use wider accesses if it allows them.
#define WIDENED(T) struct __attribute__((aligned(WIDEST_ACCESS(sizeof(T))))) { T value; }
#define CAN_WIDEN(T, array) \
    (WIDENS_ACCESSES && WIDEST_ACCESS(sizeof(T)) > __alignof__(T) && \
     (u64)(array) % WIDEST_ACCESS(sizeof(T)) == 0)
#define LOAD_WIDENED(T, to, array, i) { \
        typedef WIDENED(T) widened; \
        const widened widened_load = ((IMPEL_GLOBAL const widened *)(array))[i]; \
        to = widened_load.value; \
    }
#define LOAD_ELEMENT(T, to, array, i) \
    if (CAN_WIDEN(T, array)) { \
        LOAD_WIDENED(T, to, array, i) \
        impel_keep_apart(); \
    } else { \
        to = ((IMPEL_GLOBAL const T *)(array))[i]; \
    }
#define STORE_ELEMENT(T, array, i, from) \
    if (CAN_WIDEN(T, array)) { \
        typedef WIDENED(T) widened; \
        const widened widened_store = {from}; \
        ((IMPEL_GLOBAL widened *)(array))[i] = widened_store; \
        impel_keep_apart(); \
    } else { \
        ((IMPEL_GLOBAL T *)(array))[i] = from; \
    }
// clang-format on
