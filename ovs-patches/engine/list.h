#ifndef WEIR_LIST_H
#define WEIR_LIST_H 1

/* Doubly linked lists.  All zeros is an empty one, and a list may be moved by
 * assignment. */

#include <stddef.h>

struct weir_link {
    struct weir_link *prev, *next;
};

struct weir_list {
    struct weir_link *first, *last;
};

static inline void *
weir_owner(const void *member, size_t offset)
{
    return member ? (char *) member - offset : NULL;
}

/* Returns the TYPE whose MEMBER is at POINTER, or null for null. */
#define WEIR_OWNER(POINTER, TYPE, MEMBER) \
    ((TYPE *) weir_owner(POINTER, offsetof(TYPE, MEMBER)))

static inline void
weir_list_append(struct weir_list *list, struct weir_link *link)
{
    *link = (struct weir_link) { list->last, NULL };
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
}

static inline void
weir_list_remove(struct weir_list *list, struct weir_link *link)
{
    *(link->prev ? &link->prev->next : &list->first) = link->next;
    *(link->next ? &link->next->prev : &list->last) = link->prev;
}

/* Removes and returns the first, if any. */
static inline struct weir_link *
weir_list_pop(struct weir_list *list)
{
    struct weir_link *link = list->first;

    if (link) {
        list->first = link->next;
        *(link->next ? &link->next->prev : &list->last) = NULL;
    }
    return link;
}

#endif /* list.h */
