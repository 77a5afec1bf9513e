// The mending of PTX for NVIDIA's assembler.
#include "support.h"

#include "backends/common/ptx.h"

static void *zeroed(size_t bytes)
{
    return calloc(1, bytes);
}

static bool needs_mending(const char *text)
{
    return ptx_needs_mending(text, strlen(text));
}

Test(ptx, negation_and_size_of_16_bits_are_widened)
{
    static const impel_services services = {.allocate = zeroed, .release = free};
    core = &services;
    void *text =
        strdup("a;\n\tneg.s16 \t%rs3, %rs1;\n\tneg.s32 %r1, %r2;\n\tabs.s16 %rs4, %rs3;\nb;");
    size_t bytes = strlen(text);
    cr_assert(ptx_needs_mending(text, bytes));
    assert_ok(ptx_mend(&text, &bytes));
    cr_assert_str_eq(text, "a;\n\t{ .reg .b32 wide; cvt.s32.s16 wide, %rs1; neg.s32 wide, wide; "
                           "cvt.u16.u32 \t%rs3, wide; }\n\tneg.s32 %r1, %r2;\n"
                           "\t{ .reg .b32 wide; cvt.s32.s16 wide, %rs3; abs.s32 wide, wide; "
                           "cvt.u16.u32 %rs4, wide; }\nb;");
    cr_assert_eq(bytes, strlen(text));
    cr_assert_not(ptx_needs_mending(text, bytes));
    free(text);
}

Test(ptx, other_instructions_and_cut_text_need_nothing)
{
    cr_assert_not(needs_mending("sub.s16 %rs3, %rs2, %rs1; neg.s32 %r1, %r2;"));
    cr_assert_not(needs_mending("neg.s16x2 %r1, %r2;"));
    cr_assert_not(needs_mending("neg.s16 %rs3, %rs1"));
    cr_assert_not(needs_mending(".s16 a, b;"));
    cr_assert_not(needs_mending("neg.s16"));
}

Test(ptx, each_kernel_of_a_required_size_gets_its_resident_groups)
{
    static const impel_services services = {.allocate = zeroed};
    core = &services;
    const char *text =
        ".entry a()\n.reqntid 64, 1, 1\n{}\n.entry b()\n{}\n.entry c()\n.reqntid 8\n{}";
    size_t bytes = strlen(text);
    char *copy = ptx_with_resident_groups(text, &bytes, 12);
    cr_assert_str_eq(copy, ".entry a()\n.minnctapersm 12\n.reqntid 64, 1, 1\n{}\n.entry b()\n{}\n"
                           ".entry c()\n.minnctapersm 12\n.reqntid 8\n{}");
    cr_assert_eq(bytes, strlen(copy));
    free(copy);
}
