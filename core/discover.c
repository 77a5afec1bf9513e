// Finds plugin files. The working directory is never searched.
#include "core/registry.h"

#include <dirent.h>
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

static const char prefix[] = "libimpel-";
static const char suffix[] = ".so";

static char library_path[PATH_MAX];

// At load time, because the loader's name for the library may be relative.
__attribute__((constructor)) static void locate_library(void)
{
    Dl_info info;
    struct link_map *map = NULL;
    if (!dladdr1(library_path, &info, (void **)&map, RTLD_DL_LINKMAP) || !map->l_name[0] ||
        !realpath(map->l_name, library_path))
        library_path[0] = '\0';
}

static void consider(const char *folder, const char *file)
{
    const size_t fixed = strlen(prefix) + strlen(suffix);
    const size_t length = strlen(file);
    if (length <= fixed || length - fixed >= WORD_BYTES ||
        strncmp(file, prefix, strlen(prefix)) != 0 ||
        strcmp(file + length - strlen(suffix), suffix) != 0)
        return;
    char name[WORD_BYTES] = {0};
    memcpy(name, file + strlen(prefix), length - fixed);
    char path[PATH_MAX];
    if ((size_t)snprintf(path, sizeof path, "%s/%s", folder, file) < sizeof path)
        registry_add_file(name, path);
}

static void search(const char *start, size_t length, const char *below)
{
    char given[PATH_MAX];
    char folder[PATH_MAX];
    if (length == 0 || length >= sizeof given ||
        (size_t)snprintf(given, sizeof given, "%.*s%s", (int)length, start, below) >=
            sizeof given ||
        !realpath(given, folder))
        return;
    DIR *const listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        consider(folder, entry->d_name);
    closedir(listing);
}

static void search_beside(const char *file)
{
    const char *const slash = strrchr(file, '/');
    if (!slash)
        return;
    search(file, (size_t)(slash + 1 - file), "");
    search(file, (size_t)(slash + 1 - file), "impel");
}

void discover_plugins(void)
{
    for (const char *list = secure_getenv("IMPEL_PLUGIN_PATH"); list && *list;) {
        const size_t length = strcspn(list, ":");
        search(list, length, "");
        list += length + (list[length] == ':');
    }
    search_beside(library_path);
    char program[PATH_MAX];
    if (realpath("/proc/self/exe", program))
        search_beside(program);
    search(PLUGIN_DIR, strlen(PLUGIN_DIR), "");
}
