/* Pins the samples' results, so that a change to a model or a mechanism shows in review. */
#include "support/scratch.h"
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

Test(samples, have_their_pinned_cycles_and_energy_on_every_model, .timeout = 600)
{
    cr_assert_not_null(strstr(file_text("tests/model/samples.csv"), "\ngv100,traces/sgemm,"));
    const char *changes = scratch_path("changes");
    const int status = system(text_of(
        "sh tests/model/samples.sh \"${WARPWATT:-build/warpwatt}\" | diff tests/model/samples.csv - > %s", changes));
    cr_assert_eq(status, 0, "If this change is meant, run `make pin-samples`:\n%.3000s", file_text(changes));
}
