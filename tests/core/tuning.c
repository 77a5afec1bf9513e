// IMPEL_TUNE changes the shape of a kernel, and not its answer.
#include "child.h"
#include "support.h"

// Of a float reduction, which has a launch for each level of its tree of tiles.
static int count_launches(void)
{
    float total = 0;
    const impel_status status = impel_reduce(NULL, impel_constant(1.0F, 5000), impel_value(0.0F),
                                             IMPEL_PLUS, impel_result(&total));
    return status == IMPEL_OK && total == 5000 ? (int)COUNTER(LAUNCHES) : 0;
}

Test(tuning, takes_the_rows_that_are_named_and_whole)
{
    setenv("IMPEL_DISABLE", "look_back,subgroups", 1);
    setenv("IMPEL_TUNE", "scan:32:4:1:16:0, reduce:32:4:1:16:0", 1);
    cr_assert_eq(in_child(count_launches), 3); // 157 tiles of 32, then 5, then 1
    setenv("IMPEL_TUNE", "red:32:4:1:16:0,reduce:32,:::,nonsense", 1);
    cr_assert_eq(in_child(count_launches), 2);
}
