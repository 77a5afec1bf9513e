// Decides which of the packs' targets a device can run, and reads their kernels. A target is the
// description of a device that kernels were compiled for.
#include "kernels/packs/targets.h"

#include "base/allocate.h"
#include "base/ledger.h"
#include "base/linked.h"
#include "base/plan.h"
#include "base/report.h"
#include "kernels/tuning/tuning.h"
#include "packs/lz.h"
#include <string.h>

// The targets that a device can run. The list is made again if a pack newer than `newest` is added.
typedef struct pack_choice {
    const known_pack *newest;
    packed_target *first;
    const struct pack_choice *replaced; // the older list, kept since plans may still be using it
} pack_choice;

static bool has_as_much(const impel_device_info *device, const impel_device_info *target)
{
    const bool has_lanes = target->features & IMPEL_FEATURE_SUBGROUPS;
    return (target->features & ~device->features) == 0 &&
           ((target->features ^ device->features) & IMPEL_FEATURE_ADDRESSES) == 0 &&
           (!has_lanes || target->subgroup_width == device->subgroup_width) &&
           target->max_group_size <= device->max_group_size &&
           target->local_bytes <= device->local_bytes &&
           target->argument_bytes <= device->argument_bytes &&
           target->cluster_groups <= device->cluster_groups;
}

static impel_status rank_target(const impel_backend *slots, const impel_device_info *device,
                                const impel_device_info *target, uint32_t *rank)
{
    *rank = 0;
    if (slots->target_rank)
        IMPEL_TRY(slots->target_rank(device->index, target, rank));
    else if (strcmp(target->name, device->name) != 0 ||
             strcmp(target->architecture, device->architecture) != 0 ||
             strcmp(target->compiler, device->compiler) != 0)
        return fail(IMPEL_ERROR_UNSUPPORTED, "it is for %s, with %s", target->name,
                    target->compiler);
    return has_as_much(device, target)
               ? IMPEL_OK
               : fail(IMPEL_ERROR_UNSUPPORTED, "it needs features or memory that the device lacks");
}

// Reads target `index` of the pack into `stored`, and says whether the device can run its kernels.
static bool serves(const impel_backend *slots, const impel_device_info *device,
                   const known_pack *from, uint32_t index, pack_target *stored, uint32_t *rank)
{
    pack_target_at(&from->contents, index, stored);
    const impel_device_info target = pack_target_info(stored);
    if (strcmp(target.backend, device->backend) != 0)
        return false;
    if (rank_target(slots, device, &target, rank) == IMPEL_OK)
        return true;
    log_message(IMPEL_LOG_CACHE, "%s of %s is passed over for " DEVICE_FORMAT ": %s", stored->name,
                from->origin, DEVICE_NAME(device), impel_error());
    return false;
}

bool packs_serve(const impel_backend *slots, const impel_device_info *device)
{
    pack_target stored;
    uint32_t rank = 0;
    for (const known_pack *each = packs_newest(); each; each = each->older)
        for (uint32_t i = 0; i < each->contents.header.target_count; i++)
            if (serves(slots, device, each, i, &stored, &rank))
                return true;
    return false;
}

static void insert(pack_choice *choice, const packed_target *target)
{
    packed_target *const added = host_allocate(sizeof *added);
    if (!added)
        return; // without the target, its kernels are compiled or reported as missing
    packed_target **link = &choice->first;
    while (*link && (*link)->rank >= target->rank)
        link = &(*link)->next;
    *added = *target;
    added->next = *link;
    *link = added;
}

// Adds a target to the list, possibly twice. Launches should be sized for the compute units that
// the device really has, so that number comes first. But it can also change which kernel is
// planned, to one that the pack lacks, so the target's own number is the second choice.
static void add_target(pack_choice *choice, const impel_device_info *device, packed_target *target,
                       const pack_target *stored)
{
    memcpy(target->name, stored->name, sizeof target->name);
    target->info = pack_target_info(stored);
    shape_table_build_untuned(&target->info, &target->shapes);
    target->info.backend = device->backend;
    target->info.tile_shapes = NULL;
    target->info.compute_units = device->compute_units;
    insert(choice, target);
    target->info.compute_units = stored->info.compute_units;
    if (target->info.compute_units != device->compute_units)
        insert(choice, target);
}

static void choose(pack_choice *choice, const impel_plan *plan)
{
    struct {
        pack_target stored;
        packed_target target;
    } *const room = host_allocate(sizeof *room);
    for (const known_pack *each = choice->newest; room && each; each = each->older) {
        for (uint32_t i = 0; i < each->contents.header.target_count; i++) {
            room->target = (packed_target){each, .index = i};
            if (serves(plan->backend, plan->info, each, i, &room->stored, &room->target.rank))
                add_target(choice, plan->info, &room->target, &room->stored);
        }
    }
    host_release(room);
}

const packed_target *packed_targets_of(const impel_plan *plan)
{
    const known_pack *const newest = packs_newest();
    ledger *const kept = plan_ledger(plan);
    const pack_choice *const known = kept->packs;
    if (!newest || (known && known->newest == newest))
        return known ? known->first : NULL;
    pack_choice *const made = host_allocate(sizeof *made);
    if (!made)
        return NULL;
    *made = (pack_choice){newest, .replaced = known};
    choose(made, plan);
    while (!atomic_compare_exchange_weak(&kept->packs, &made->replaced, made))
        continue;
    return made->first;
}

impel_status packed_target_read(const packed_target *target, const char *key, void **binary,
                                size_t *bytes)
{
    const pack *const from = &target->from->contents;
    const pack_hash wanted = pack_hash_of(key, strlen(key));
    *binary = NULL;
    for (uint32_t i = 0; i < from->header.kernel_count; i++) {
        const pack_kernel each = pack_kernel_at(from, i);
        if (each.target != target->index || memcmp(&each.key, &wanted, sizeof wanted) != 0)
            continue;
        *bytes = each.binary_bytes;
        uint8_t *const expanded = host_allocate(*bytes + 1);
        if (!expanded)
            return IMPEL_ERROR_OUT_OF_MEMORY;
        if (lz_expand(from->bytes + each.offset, each.stored_bytes, expanded, *bytes))
            *binary = expanded;
        else
            host_release(expanded);
        break;
    }
    return IMPEL_OK;
}
