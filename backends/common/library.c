// The search for a vendor's library, and the account of where it looked.
#include "library.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct library_search {
    const library *wanted;
    char refused[768]; // files that exist, each with its fault
    char absent[1024];
} library_search;

static void append(char *list, size_t size, const char *path, const char *fault)
{
    const size_t used = strlen(list);
    if (fault)
        (void)snprintf(list + used, size - used, "%s: %s; ", path, fault);
    else
        (void)snprintf(list + used, size - used, "%s%s", used ? ", " : "", path);
}

static void note_load_failure(library_search *search, const char *path)
{
    const char *error = dlerror();
    const size_t length = strlen(path);
    if (!error)
        error = "it does not load";
    const bool about_path = strncmp(error, path, length) == 0 && error[length] == ':';
    if (about_path && strstr(error, "No such file"))
        append(search->absent, sizeof search->absent, path, NULL);
    else
        append(search->refused, sizeof search->refused, path,
               about_path ? error + length + 2 : error);
}

// Returns the name of a required symbol that is missing, or NULL.
static const char *resolve(const library *wanted, void *handle)
{
    for (size_t i = 0; i < wanted->symbol_count; i++) {
        const library_symbol *symbol = &wanted->symbols[i];
        void *address = dlsym(handle, symbol->name);
        if (!address && symbol->need == SYMBOL_REQUIRED)
            return symbol->name;
        memcpy(symbol->slot, &address, sizeof address);
    }
    return NULL;
}

static bool try_path(library_search *search, const char *path)
{
    const library *wanted = search->wanted;
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!handle) {
        note_load_failure(search, path);
        return false;
    }
    const char *missing = resolve(wanted, handle);
    if (missing) {
        char fault[96];
        (void)snprintf(fault, sizeof fault, "it lacks %s", missing);
        append(search->refused, sizeof search->refused, path, fault);
        return false;
    }
    const char *objection = wanted->objection ? wanted->objection(path) : NULL;
    if (objection) {
        append(search->refused, sizeof search->refused, path, objection);
        return false;
    }
    core->log(IMPEL_LOG_SELECT, "%s is %s", wanted->title, path);
    return true;
}

// A relative folder is passed over, since it would lead into the working directory.
static bool try_folder(library_search *search, const char *root, const char *folder,
                       const char *name)
{
    char path[PATH_MAX];
    if (!root || root[0] != '/')
        return false;
    const int length = snprintf(path, sizeof path, "%s%s/%s", root, folder, name);
    return length > 0 && (size_t)length < sizeof path && try_path(search, path);
}

static bool try_root(library_search *search, const char *root, const char *name)
{
    return try_folder(search, root, "/lib64", name) || try_folder(search, root, "/lib", name);
}

// The folder of the plugin, library or executable that holds this code; empty if unknown.
static void find_own_folder(char folder[PATH_MAX])
{
    Dl_info info;
    struct link_map *object = NULL;
    const bool found = dladdr1((const void *)&core, &info, (void **)&object, RTLD_DL_LINKMAP) &&
                       realpath(object->l_name[0] ? object->l_name : "/proc/self/exe", folder);
    char *end = found ? strrchr(folder, '/') : folder;
    *end = '\0';
}

impel_status library_open(const library *wanted)
{
    library_search search = {.wanted = wanted};
    char own_folder[PATH_MAX] = "";
    const char *chosen_root = NULL;
    if (wanted->root) {
        find_own_folder(own_folder);
        chosen_root = secure_getenv(wanted->root_variable);
    }
    for (const char *const *name = wanted->names; *name; name++) {
        if (try_folder(&search, own_folder, "", *name) || try_path(&search, *name) ||
            try_root(&search, chosen_root, *name) || try_root(&search, wanted->root, *name))
            return IMPEL_OK;
    }
    return core->fail(IMPEL_ERROR_NO_BACKEND, "cannot use %s (%snot found: %s)", wanted->title,
                      search.refused, search.absent[0] ? search.absent : "no other file");
}
