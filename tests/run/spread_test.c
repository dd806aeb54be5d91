#include "support/program.h"
#include "support/scratch.h"
#include <criterion/criterion.h>

Test(spread, is_the_range_of_the_cycles_that_its_seeds_give)
{
    const char *database = scratch_path("spread.db");
    WARPWATT_OK("sweep", "traces/saxpy", "--vary", "spread.seed=0,1,2", "--db", database);
    const double range = sql_number(database, "SELECT max(cycles) - min(cycles) FROM run_summary");
    cr_assert_gt(range, 0);
    cr_assert_eq(sql_number(database, "SELECT count(spread_percent) FROM run_summary"), 0);

    WARPWATT_OK("run", "traces/saxpy", "--spread", "2", "--db", database);
    cr_assert_float_eq(sql_number(database, "SELECT spread_percent / 100 * cycles FROM run_summary WHERE run_id = 4"),
                       range, 1e-6);
}

Test(spread, is_measured_at_each_point_of_a_sweep)
{
    const char *database = scratch_path("spread.db");
    WARPWATT_OK("sweep", "traces/saxpy", "--vary", "gpu.sms=20,40", "--spread", "1", "--conditions", "alone", "--db",
                database);
    cr_assert_eq(sql_number(database, "SELECT count(spread_percent) FROM run_summary"), 2);
    cr_assert_eq(sql_number(database, "SELECT max(launch_cycles) FROM kernel_summary"), 1450);
}
