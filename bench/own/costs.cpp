// What users' operators and reproducible mode cost on the default device, and how much scratch
// calls take there.
#include "../report.h"
#include "calls.h"
#include "operators.h"

#include <cstdio>

namespace
{

using Algorithm = impel_status(const impel_policy *policy, const impel_range &in,
                               const impel_range &out, const impel_op &op);

impel_status transform(const impel_policy *p, const impel_range &in, const impel_range &out,
                       const impel_op &op)
{
    return impel_transform(p, in, out, op);
}

impel_status reduce(const impel_policy *p, const impel_range &in, const impel_range &out,
                    const impel_op &op)
{
    return impel_reduce(p, in, impel_value(0), op, impel_slice(out, 0, 1));
}

impel_status scan(const impel_policy *p, const impel_range &in, const impel_range &out,
                  const impel_op &op)
{
    return impel_inclusive_scan(p, in, out, op);
}

impel_status copy_if(const impel_policy *p, const impel_range &in, const impel_range &out,
                     const impel_op &op)
{
    return impel_copy_if(p, in, out, op, impel_discard());
}

struct Row {
    std::string group;
    const char *name;
    Algorithm *algorithm;
    const impel_type *type;
    impel_op built_in;
    const impel_op *user_operators::*user; // or null, to try reproducible mode instead
};

void measure(Report &report, const Row &row, uint64_t n)
{
    const Buffer in(row.type, n);
    const Buffer out(row.type, n);
    fill_with_steps(in);

    std::vector<Contender> contenders;
    const auto enter = [&](const char *name, const impel_op &op, bool reproducible) {
        impel_policy policy{};
        policy.reproducible = reproducible;
        const auto run = [&, op, policy] { check_impel(row.algorithm(&policy, in, out, op)); };
        const auto digest = [&, run] {
            fill_with_noise(out);
            run();
            return digest_range(out);
        };
        contenders.push_back({name, [] {}, run, digest});
    };
    enter(row.user ? "built-in" : "default", row.built_in, false);
    if (!row.user)
        enter("reproducible", row.built_in, true);
    for (const auto &[name, built] :
         {std::pair{"gcc", &built_by_gcc}, {"clang", &built_by_clang}}) {
        if (row.user && built)
            enter(name, *(built->*row.user), false);
        else if (row.user)
            printf("skipped: %s, which is not installed\n", name);
    }
    if (contenders.size() > 1)
        report.measure(row.name, n, contenders);
}

void measure_scratch(Report &report, const Call &call, uint64_t n)
{
    report.state(call.name, n, [&] {
        uint64_t bytes = 0;
        impel_policy query{};
        query.scratch_bytes = &bytes;
        check_impel(call.run(&query, Operands(n)));
        printf("  %12lu bytes  %7.3f%%", bytes,
               100 * double(bytes) / double(n * call.element_bytes));
    });
}

} // namespace

int main(int argc, char **argv)
try {
    impel_device *device = nullptr;
    check_impel(impel_device_open(nullptr, &device));
    const impel_device_info *info = impel_device_describe(device);
    const uint32_t large = info->kind == IMPEL_DEVICE_DISCRETE_GPU ? 28 : 24;
    Report report(
        argc, argv,
        {{"operators", "a user's operator, built at -O2, in place of the built-in one", {large}},
         {"reproducible", "the fixed order of summing floats", {large}},
         {"scratch", "as a share of the data", {24}}});

    const impel_type *word = IMPEL_TYPE(uint32_t);
    const impel_type *real = IMPEL_TYPE(float);
    const Row rows[] = {
        {"operators", "transform", transform, word, IMPEL_NEGATE, &user_operators::negate},
        {"operators", "reduce", reduce, word, IMPEL_PLUS, &user_operators::add},
        {"operators", "reduce_f32", reduce, real, IMPEL_PLUS, &user_operators::add_floats},
        {"operators", "inclusive_scan", scan, word, IMPEL_PLUS, &user_operators::add},
        {"operators", "inclusive_scan_f32", scan, real, IMPEL_PLUS, &user_operators::add_floats},
        {"operators", "copy_if", copy_if, word, IMPEL_IDENTITY, &user_operators::is_not_zero},
        {"reproducible", "reduce", reduce, real, IMPEL_PLUS, nullptr},
        {"reproducible", "inclusive_scan", scan, real, IMPEL_PLUS, nullptr},
    };
    return report.run(std::string("Impel against itself on ") + info->backend + ", " + info->name,
                      [&](const Group &group, uint64_t n) {
                          for (const Row &row : rows)
                              if (row.group == group.name && report.wants(group, row.name))
                                  measure(report, row, n);
                          for (const Call &call : calls)
                              if (group.name == std::string("scratch") &&
                                  report.wants(group, call.name))
                                  measure_scratch(report, call, n);
                      });
} catch (const std::exception &error) {
    fprintf(stderr, "%s: %s\n", argv[0], error.what());
    return 1;
}
