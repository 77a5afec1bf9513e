// Opens a vendor's library at run time and fills a table with its functions.
#ifndef BACKENDS_COMMON_LIBRARY_H
#define BACKENDS_COMMON_LIBRARY_H

#include "plugin.h"

typedef enum library_need {
    SYMBOL_REQUIRED,
    SYMBOL_OPTIONAL, // NULL if the library lacks it
} library_need;

typedef struct library_symbol {
    const char *name;
    void *slot; // the address of a function pointer
    library_need need;
} library_symbol;

typedef struct library {
    const char *title;        // for messages
    const char *const *names; // sonames, best first, up to a NULL

    // Where the vendor installs, if not on the system's path: the variable that names the root,
    // and the usual root. With these the plugin's own folder is searched as well, first.
    const char *root_variable;
    const char *root;

    const library_symbol *symbols;
    size_t symbol_count;

    // Optional. Says why the file at `path`, whose symbols are filled in, will not do; else NULL.
    const char *(*objection)(const char *path);
} library;

// Takes the first file that loads, has the required symbols and meets no objection. A failure
// names every path tried. Nothing is ever unloaded.
impel_status library_open(const library *wanted);

#endif
