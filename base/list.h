// Intrusive doubly linked lists. Each member contains its own link, so adding one never allocates.
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include <stddef.h>

// The struct of type T whose `member` lies at `pointer`.
#define CONTAINER_OF(pointer, T, member) ((T *)(void *)((char *)(pointer)-offsetof(T, member)))

typedef struct list_link {
    struct list_link *older;
    struct list_link *newer;
} list_link;

// All zeros is an empty list.
typedef struct linked_list {
    list_link *oldest;
    list_link *newest;
} linked_list;

static inline void list_add(linked_list *to, list_link *added)
{
    *added = (list_link){.older = to->newest};
    *(to->newest ? &to->newest->newer : &to->oldest) = added;
    to->newest = added;
}

static inline void list_remove(linked_list *from, const list_link *removed)
{
    *(removed->older ? &removed->older->newer : &from->oldest) = removed->newer;
    *(removed->newer ? &removed->newer->older : &from->newest) = removed->older;
}

#endif
