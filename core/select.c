// Chooses a device: from a list such as IMPEL_BACKEND, or else the best one present.
#include "base/entry.h"
#include "base/process.h"
#include "base/report.h"
#include "core/device.h"
#include <stdio.h>
#include <stdlib.h>

// Why each candidate was passed over.
typedef struct reasons {
    char text[3072];
    size_t length;
} reasons;

static _Atomic(impel_device *) default_device;

static void add_reason(reasons *so_far, const char *candidate)
{
    log_message(IMPEL_LOG_SELECT, "passed over %s: %s", candidate, impel_error());
    if (so_far->length < sizeof so_far->text)
        so_far->length +=
            (size_t)snprintf(so_far->text + so_far->length, sizeof so_far->text - so_far->length,
                             "%s%s: %s", so_far->length ? "; " : "", candidate, impel_error());
}

// The value of IMPEL_BACKEND, or NULL if it names nothing.
static const char *requested_list(void)
{
    const char *const list = secure_getenv("IMPEL_BACKEND");
    const char *rest = list;
    char word[WORD_BYTES];
    return next_word(&rest, word) ? list : NULL;
}

// Cuts "name:index" after the name, and returns the index's text or NULL.
static const char *split_entry(char *entry)
{
    char *const colon = strchr(entry, ':');
    if (!colon)
        return NULL;
    *colon = '\0';
    return colon + 1;
}

static bool is_requested(const backend *candidate)
{
    const char *list = requested_list();
    if (!list)
        return true;
    for (char entry[WORD_BYTES]; next_word(&list, entry);) {
        split_entry(entry);
        if (strcmp(entry, candidate->name) == 0)
            return true;
    }
    return false;
}

static impel_status open_of_kind(const backend *owner, impel_device_kind kind,
                                 impel_device **device)
{
    impel_status status = IMPEL_DECLINED;
    for (uint32_t index = 0; index < owner->info.device_count && status != IMPEL_OK; index++)
        if (owner->info.devices[index]->kind == kind)
            status = device_open(owner, index, device);
    return status;
}

static impel_status unknown_name(void)
{
    fail(IMPEL_ERROR_NO_BACKEND, "there is no backend of that name; found");
    const backend *const first = registry_sorted(NULL);
    for (const backend *each = first; each; each = each->next)
        fail(IMPEL_ERROR_NO_BACKEND, "%s%s %s", impel_error(), each == first ? "" : ",",
             each->name);
    return IMPEL_ERROR_NO_BACKEND;
}

static impel_status open_entry(const char *entry, impel_device **device)
{
    char name[WORD_BYTES];
    memcpy(name, entry, sizeof name);
    const char *const number = split_entry(name);
    if (number && (!*number || number[strspn(number, "0123456789")] != '\0'))
        return fail(IMPEL_ERROR_NO_BACKEND, "a device number must follow the colon");
    backend *const owner = registry_find(name);
    if (!owner)
        return unknown_name();
    IMPEL_TRY(backend_probe(owner));

    if (number) {
        const uint64_t index = strtoul(number, NULL, 10);
        if (index >= owner->info.device_count)
            return fail(IMPEL_ERROR_NO_BACKEND, "its devices are numbered 0 to %u",
                        owner->info.device_count - 1);
        return device_open(owner, (uint32_t)index, device);
    }
    for (uint32_t kind = IMPEL_DEVICE_DISCRETE_GPU; kind <= IMPEL_DEVICE_SOFTWARE; kind++)
        if (open_of_kind(owner, (impel_device_kind)kind, device) == IMPEL_OK)
            return IMPEL_OK;
    return device_open(owner, 0, device); // its kind is newer than this library
}

static impel_status open_listed(const char *source, const char *list, impel_device **device)
{
    reasons failures = {.length = 0};
    const char *rest = list;
    for (char entry[WORD_BYTES]; next_word(&rest, entry);) {
        if (open_entry(entry, device) == IMPEL_OK)
            return IMPEL_OK;
        add_reason(&failures, entry);
    }
    return fail(IMPEL_ERROR_NO_BACKEND, "no usable backend in %s\"%.200s\": %s", source, list,
                failures.length ? failures.text : "it names none");
}

// Tries each kind of device in turn, best first, and for each kind the backends by priority. So
// once a backend has a discrete GPU, those after it are never probed.
static impel_status open_best(impel_device **device)
{
    reasons failures = {.length = 0};
    backend *const first = registry_sorted(is_requested);
    for (uint32_t kind = IMPEL_DEVICE_DISCRETE_GPU; kind <= IMPEL_DEVICE_CPU; kind++) {
        for (backend *each = first; each; each = each->next) {
            const impel_status probed =
                each->slots.on_request ? IMPEL_DECLINED : backend_probe(each);
            if (probed == IMPEL_ERROR_OUT_OF_MEMORY)
                return probed; // falling back to a slower device would hide the error
            const impel_status status =
                probed == IMPEL_OK ? open_of_kind(each, (impel_device_kind)kind, device) : probed;
            if (status == IMPEL_OK)
                return IMPEL_OK;
            if (status != IMPEL_DECLINED &&
                (probed == IMPEL_OK || kind == IMPEL_DEVICE_DISCRETE_GPU))
                add_reason(&failures, each->name);
        }
    }
    return fail(IMPEL_ERROR_NO_BACKEND, "no backend is usable: %s", failures.text);
}

static impel_status open_default(impel_device **device)
{
    *device = default_device;
    if (*device)
        return IMPEL_OK;
    const char *const list = requested_list();
    const impel_status status =
        list ? open_listed("IMPEL_BACKEND=", list, device) : open_best(device);
    if (!*device)
        return status;
    log_message(IMPEL_LOG_SELECT, "the default device is " DEVICE_FORMAT,
                DEVICE_NAME(&(*device)->info));
    default_device = *device;
    return IMPEL_OK;
}

impel_status impel_device_open(const char *list, impel_device **device)
{
    if (!device)
        return fail(IMPEL_ERROR_ARGUMENT, "impel_device_open: `device` is NULL");
    *device = list ? NULL : default_device;
    if (*device)
        return IMPEL_OK;
    LIBRARY_SCOPE();
    lock(LOCK_REGISTRY);
    impel_status status = registry_start();
    if (status == IMPEL_OK)
        status = list ? open_listed("", list, device) : open_default(device);
    unlock(LOCK_REGISTRY);
    return status;
}

const impel_backend_info *impel_backend_describe(uint32_t index)
{
    LIBRARY_SCOPE();
    lock(LOCK_REGISTRY);
    backend *found = registry_start() == IMPEL_OK ? registry_sorted(is_requested) : NULL;
    for (; found && index > 0; index--)
        found = found->next;
    const impel_backend_info *info = found ? &found->info : NULL;
    if (found && is_requested(found)) {
        (void)backend_probe(found); // the outcome is in `info`
    } else if (found && found->state < BACKEND_PROBED) {
        found->left_out = found->info;
        found->left_out.reason = "not opened, because IMPEL_BACKEND does not name it";
        info = &found->left_out;
    }
    unlock(LOCK_REGISTRY);
    return info;
}
