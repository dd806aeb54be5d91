/* Fits the built-in energies and rewrites models/energies. Run it from the root of the source, as `make energies`. */
#include "study.h"

#include <math.h>
#include <stdlib.h>

static void print_measurements(const struct study *study, const struct solution *solution)
{
    printf("%-10s %-28s %6s %8s %8s %8s\n", "board", "measurement", "watts", "activity", "fitted", "left out");
    for (size_t i = 0; i < study->measurements.count; i++) {
        const struct measurement *measurement = &study->measurements.items[i];
        printf("%-10s %-28s %6.1f %8.2f %+7.1f%%", measurement->board->name, measurement->name, measurement->watts,
               exp(solution->logs[measurement->activity_factor]),
               100 * (measurement->fitted_w / measurement->watts - 1));
        if (*measurement->program)
            printf(" %+7.1f%%", 100 * (measurement->left_out_w / measurement->watts - 1));
        putchar('\n');
    }
    putchar('\n');
}

int main(void)
{
    static struct study study;
    struct solution solution;
    ww_error error;
    if (study_read(&study, &error) && study_fit(&study, &solution, &error)) {
        print_measurements(&study, &solution);
        if (study_write(&study, &solution, &error))
            return EXIT_SUCCESS;
    }
    fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
}
