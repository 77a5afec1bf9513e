// Lays a row out in memory, and checks what each contender leaves there.
#include "trial.h"

#include "../report.h"
#include "../stir.h"
#include "inputs.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <thread>
#include <utility>

namespace
{

constexpr uint32_t poison = 0xa5a5a5a5;
constexpr uint64_t slack_bytes = 64; // a branchless loop writes one element past its output
constexpr uint32_t widest_histogram = 1U << 20;
constexpr std::chrono::milliseconds spin_time(20);

const Element &key_element(const std::string &type)
{
    return element_named(type.substr(0, type.find('+')));
}

const Element &value_element(const std::string &type)
{
    const size_t plus = type.find('+');
    return element_named(plus == std::string::npos ? "u32" : type.substr(plus + 1));
}

// The widest bins that are a power of two, and so exact for floats, and that the type can fill.
uint32_t bin_width(const Element &element, uint32_t bins)
{
    const uint32_t bytes = element.type->size;
    const uint32_t span = bytes == 1 ? 256 : bytes == 2 ? 32768 : widest_histogram;
    if (bins > span)
        throw std::runtime_error("the type has fewer values than there are bins");
    return 1U << std::ilogb(span / bins);
}

Memory address_of(const impel_range &range)
{
    if (void *host = impel_data(range))
        return {host};
    impel_block block{};
    check_impel(impel_range_native(range, &block));
    return {block.handle};
}

void fill_words(const impel_range &bytes, uint32_t word)
{
    check_impel(impel_fill(nullptr, impel_reinterpret(uint32_t, bytes), impel_value(word)));
}

// Leaves the whole array sorted only if the middle element and its two sides were right.
void sort_each_side(const impel_range &array)
{
    const uint64_t middle = array.count / 2;
    for (const impel_range &side :
         {impel_slice(array, 0, middle), impel_slice(array, middle + 1, array.count - middle - 1)})
        check_impel(impel_sort(nullptr, side, IMPEL_LESS));
}

// The memory for a blocking row's result, which a peer's kernel can write straight to the host.
const impel_range &pinned_result()
{
    static const impel_range pinned = impel_alloc_pinned(nullptr, uint8_t, Job::value_bytes);
    return pinned;
}

} // namespace

Trial::Trial(const Row &row)
    : family(family_named(row.family)), operands{job, key_element(row.type),
                                                 value_element(row.type)}
{
    const impel_device_info *device = impel_device_describe(nullptr);
    const bool on_cpu = device->kind == IMPEL_DEVICE_CPU;
    check_impel(impel_stream_default(nullptr, &policy.stream));
    policy.nosync = !on_cpu && !row.blocking;
    if (!on_cpu)
        check_impel(impel_stream_native(policy.stream, &job.stream));

    job.row = row;
    job.n = int32_t(row.n);
    job.split = job.n / 128 * 64; // so that the second input is aligned as the first is
    job.segments = row.length > 0 ? int32_t(row.n / row.length) : 0;
    job.haystack = row.haystack > 0 ? int32_t(row.haystack) : job.n;
    job.bin_width = row.bins > 0 ? bin_width(operands.key, row.bins) : 0;
    job.threads = on_cpu ? device->compute_units : 0;
    job.allocate = [this](uint64_t bytes) { return address_of(allocate(bytes)); };
    job.pivot = {pivot};
    if (row.percent)
        fill::pivot(operands.key, *row.percent, pivot);

    operands.a = lay_out(family.a, job.a);
    operands.b = lay_out(family.b, job.b);
    operands.x = lay_out(family.x, job.x);
    x_bytes = buffers.back();
    operands.y = lay_out(family.y, job.y);
    y_bytes = buffers.back();
    if (family.traits & HAS_OFFSETS)
        lay_out_segments();
    lay_out_result();
}

const impel_range &Trial::allocate(uint64_t bytes)
{
    return buffers.emplace_back(IMPEL_TYPE(uint8_t), (bytes / slack_bytes + 2) * slack_bytes);
}

const Element &Trial::element_of(const Array &array) const
{
    return array.holds == Holds::keys ? operands.key : operands.value;
}

uint64_t Trial::length_of(Extent extent, uint64_t count) const
{
    const Row &row = job.row;
    switch (extent) {
    case Extent::none:
        return 0;
    case Extent::segments:
        return job.segments;
    case Extent::haystack:
        return job.haystack;
    case Extent::k:
        return row.k;
    case Extent::k_for_each_segment:
        return uint64_t{row.k} * job.segments;
    case Extent::columns:
        return row.length;
    case Extent::bins:
        return row.bins;
    case Extent::edges:
        return row.bins + 1;
    case Extent::counted:
        return count;
    case Extent::accepted:
        return row.in_place ? row.n : count;
    case Extent::rejected:
        return row.in_place ? 0 : row.n - count;
    default:
        return row.n;
    }
}

impel_range Trial::lay_out(const Array &array, Memory &memory)
{
    const impel_type *type = element_of(array).type;
    const uint64_t most = std::max(length_of(array.extent, 0), length_of(array.extent, job.row.n));
    const uint64_t skipped = job.row.unaligned ? type->size : 0;
    const impel_range &bytes = allocate(skipped + most * type->size);
    memory = {static_cast<char *>(address_of(bytes).address) + skipped};
    return impel_range_reinterpret(type, impel_slice(bytes, skipped, most * type->size));
}

void Trial::lay_out_segments()
{
    operands.offsets = buffers.emplace_back(IMPEL_TYPE(uint32_t), job.segments + 1);
    job.offsets = address_of(operands.offsets);
    operands.segments = job.row.spread == Spread::equal ? impel_rows(job.segments, job.row.length)
                                                        : operands.offsets;
}

uint32_t Trial::result_bytes() const
{
    switch (family.result) {
    case Result::total:
        return operands.key.type->size;
    case Result::index:
        return sizeof(uint32_t);
    case Result::two_indices:
        return 2 * sizeof(uint32_t);
    default:
        return 0;
    }
}

void Trial::lay_out_result()
{
    result_memory =
        impel_slice(job.row.blocking ? pinned_result() : allocate(0), 0, Job::value_bytes);
    job.result = address_of(result_memory);
    const impel_range bytes = job.row.blocking ? impel_host(&job.returned[0], result_bytes())
                                               : impel_slice(result_memory, 0, result_bytes());
    operands.result = impel_range_reinterpret(
        family.result == Result::total ? operands.key.type : IMPEL_TYPE(uint32_t), bytes);
}

const std::vector<Form> &Trial::collect_forms()
{
    Peer::collect_forms(job);
    const auto has_fewer_threads = [&](const Form &form) {
        return job.threads > 1 && !form.threaded;
    };
    job.forms.erase(std::remove_if(job.forms.begin(), job.forms.end(), has_fewer_threads),
                    job.forms.end());
    return job.forms;
}

void Trial::run_impel()
{
    check_impel(family.call(&policy, operands));
    if (policy.nosync)
        check_impel(impel_stream_sync(policy.stream));
    job.has_returned = job.row.blocking;
}

void Trial::prepare(const Form &form)
{
    // The threads of the library before may still be spinning.
    const Form *before = std::exchange(latest, &form);
    if (job.threads > 1 && before != &form)
        std::this_thread::sleep_for(spin_time);

    if (job.row.in_place || family.traits & ALWAYS_IN_PLACE) {
        check_impel(impel_copy(nullptr, operands.a, operands.x));
        if (family.b.fill)
            check_impel(impel_copy(nullptr, operands.b, operands.y));
    }
    if (form.prepare)
        form.prepare();
    job.has_returned = false;
}

// What lies past an output's length is no part of the result: conformance is what checks that.
uint64_t Trial::digest_output(const Array &array, const impel_range &bytes, uint64_t count) const
{
    if (array.extent == Extent::none)
        return 0;
    const uint64_t end =
        (job.row.unaligned + length_of(array.extent, count)) * element_of(array).type->size;
    const uint64_t padding = (0 - end) % sizeof(uint32_t);
    if (padding > 0)
        check_impel(impel_fill(nullptr, impel_slice(bytes, end, padding), impel_value(0)));
    return digest_range(impel_slice(bytes, 0, end + padding));
}

uint64_t Trial::digest(const Form &form)
{
    for (const impel_range *bytes : {&x_bytes, &y_bytes, &result_memory})
        fill_words(*bytes, poison);
    memset(job.returned, uint8_t(poison), sizeof job.returned);
    prepare(form);
    form.run();
    if (form.tidy)
        form.tidy();
    if (family.traits & SPLITS_AT_MEDIAN)
        sort_each_side(operands.x);

    if (!job.has_returned)
        check_impel(
            impel_copy(nullptr, result_memory, impel_host(&job.returned[0], Job::value_bytes)));
    std::vector<uint32_t> result(Job::value_bytes / sizeof(uint32_t));
    memcpy(result.data(), job.returned, result_bytes());
    const uint64_t count = std::min<uint64_t>(result[0], job.n);
    return digest_array(result) + 3 * digest_output(family.x, x_bytes, count) +
           5 * digest_output(family.y, y_bytes, count);
}

std::vector<Contender> Trial::contenders()
{
    if (family.traits & HAS_OFFSETS)
        fill::offsets(operands);
    family.a.fill(operands, element_of(family.a), operands.a);
    if (family.b.fill)
        family.b.fill(operands, element_of(family.b), operands.b);

    job.forms.insert(job.forms.begin(), {"impel", [this] { run_impel(); }});
    std::vector<Contender> all;
    for (const Form &form : job.forms)
        all.push_back({form.name, [&] { prepare(form); }, form.run, [&] { return digest(form); }});
    return all;
}

void check_digest()
{
    std::vector<uint32_t> words(100003);
    std::iota(words.begin(), words.end(), poison);
    uint64_t expected = 0;
    for (uint64_t i = 0; i < words.size(); i++)
        expected += stir(i << 32 | words[i]);
    if (digest_range(impel_host(words.data(), words.size())) != expected)
        throw std::runtime_error("the device computes wrong digests");
}
