// Finds the plugin files, libimpel-NAME.so, without loading them. It looks in IMPEL_PLUGIN_PATH,
// beside the library, beside the program, and in the installed plugin folder. The working directory
// is not searched, unless it is one of those.
#include "core/registry.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char prefix[] = "libimpel-";
static const char suffix[] = ".so";

static char library_path[PATH_MAX];

// Runs at load time, because the loader's path for the library may be relative, and the program may
// change its working directory later.
__attribute__((constructor)) static void locate_library(void)
{
    Dl_info info;
    struct link_map *map = NULL;
    if (!dladdr1(library_path, &info, (void **)&map, RTLD_DL_LINKMAP) || !map->l_name[0] ||
        !realpath(map->l_name, library_path))
        library_path[0] = '\0';
}

// libimpel-mpi.so is named like a plugin, but is not one. It can be told apart by the versioned
// file beside it, libimpel-mpi.so.1.
static bool is_mpi_library(const char *name, const char *path)
{
    char versioned[PATH_MAX + 2];
    snprintf(versioned, sizeof versioned, "%s.1", path);
    return strcmp(name, "mpi") == 0 && access(versioned, F_OK) == 0;
}

static impel_status consider(const char *folder, const char *file)
{
    const size_t fixed = strlen(prefix) + strlen(suffix);
    const size_t length = strlen(file);
    if (length <= fixed || length - fixed >= WORD_BYTES ||
        strncmp(file, prefix, strlen(prefix)) != 0 ||
        strcmp(file + length - strlen(suffix), suffix) != 0)
        return IMPEL_OK;
    char name[WORD_BYTES] = {0};
    memcpy(name, file + strlen(prefix), length - fixed);
    char path[PATH_MAX];
    if ((size_t)snprintf(path, sizeof path, "%s/%s", folder, file) >= sizeof path)
        return IMPEL_OK;
    return is_mpi_library(name, path) ? IMPEL_OK : registry_add_file(name, path);
}

static impel_status search(const char *start, size_t length, const char *below)
{
    char given[PATH_MAX];
    char folder[PATH_MAX];
    if (length == 0 || length >= sizeof given ||
        (size_t)snprintf(given, sizeof given, "%.*s%s", (int)length, start, below) >=
            sizeof given ||
        !realpath(given, folder))
        return IMPEL_OK;
    DIR *const listing = opendir(folder);
    if (!listing)
        return IMPEL_OK;
    impel_status status = IMPEL_OK;
    for (const struct dirent *entry = readdir(listing); entry && status == IMPEL_OK;
         entry = readdir(listing))
        status = consider(folder, entry->d_name);
    closedir(listing);
    return status;
}

static impel_status search_beside(const char *file)
{
    const char *const slash = strrchr(file, '/');
    const size_t length = slash ? (size_t)(slash + 1 - file) : 0;
    IMPEL_TRY(search(file, length, ""));
    return search(file, length, "impel");
}

impel_status discover_plugins(void)
{
    for (const char *list = secure_getenv("IMPEL_PLUGIN_PATH"); list && *list;) {
        const size_t length = strcspn(list, ":");
        IMPEL_TRY(search(list, length, ""));
        list += length + (list[length] == ':');
    }
    IMPEL_TRY(search_beside(library_path));
    char program[PATH_MAX];
    if (realpath("/proc/self/exe", program))
        IMPEL_TRY(search_beside(program));
    return search(PLUGIN_DIR, strlen(PLUGIN_DIR), "");
}
