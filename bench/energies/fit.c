/* Finds the factors that best explain the measurements, while each stays near its starting guess.
 *
 * An energy on a board is its starting value times three factors: its component's ratio, which all boards share; one
 * of the board's process or memory type; and one of the board's own. */
#include "study.h"

#include <math.h>
#include <nlopt.h>
#include <string.h>

struct problem {
    const struct study *study;
    const char *left_out; /* a program, or NULL */
};

double board_factor(const struct board *board, enum domain domain, const struct solution *solution)
{
    return board->start[domain] *
           exp(solution->logs[board->family_factors[domain]] + solution->logs[board->own_factors[domain]]);
}

/* `slopes` gains the derivative of the watts by each logarithm. */
static double predict(const struct study *study, const struct measurement *measurement, const struct solution *solution,
                      double *slopes)
{
    const struct board *board = measurement->board;
    const double activity = exp(solution->logs[measurement->activity_factor]);
    double total_w = 0;
    for (uint32_t i = 0; i < study->start.count; i++) {
        if (measurement->start_w[i] == 0)
            continue;
        const enum domain domain = study->domains[i];
        const double data_share = study->start.items[i].data_share;
        const double usual_w = measurement->start_w[i] * exp(solution->logs[study->ratio_factors[i]]) *
                               board_factor(board, domain, solution);
        const double watts = usual_w * (1 + data_share * (activity - 1));
        total_w += watts;
        slopes[study->ratio_factors[i]] += watts;
        slopes[board->family_factors[domain]] += watts;
        slopes[board->own_factors[domain]] += watts;
        slopes[measurement->activity_factor] += usual_w * data_share * activity;
    }
    return total_w;
}

/* The unknowns are the logarithms over their doubts. */
static struct solution solution_of(const struct study *study, const double *unknowns)
{
    struct solution solution = {{0}};
    for (size_t i = 0; i < study->factor_names.keys.count; i++)
        solution.logs[i] = unknowns[i] * study->doubts[i];
    return solution;
}

/* A small miss costs its square and a large one only its size, so that one odd kernel cannot drag the rest. */
static double cost_of(unsigned count, const double *unknowns, double *gradient, void *context)
{
    const struct problem *problem = context;
    const struct study *study = problem->study;
    const struct solution solution = solution_of(study, unknowns);
    double cost = 0;
    for (unsigned i = 0; i < count; i++) {
        cost += unknowns[i] * unknowns[i] / 2;
        gradient[i] = unknowns[i];
    }
    for (size_t row = 0; row < study->measurements.count; row++) {
        const struct measurement *measurement = &study->measurements.items[row];
        if (problem->left_out && strcmp(problem->left_out, measurement->program) == 0)
            continue;
        double slopes[MOST_FACTORS] = {0};
        const double watts = predict(study, measurement, &solution, slopes);
        const double miss = log(watts / measurement->watts) / measurement->doubt;
        cost += hypot(1, miss);
        for (unsigned i = 0; i < count; i++)
            gradient[i] += miss / hypot(1, miss) / measurement->doubt / watts * slopes[i] * study->doubts[i];
    }
    return cost;
}

static bool solve(const struct study *study, const char *left_out, struct solution *solution, ww_error *error)
{
    double unknowns[MOST_FACTORS] = {0}, cost;
    nlopt_opt optimizer = nlopt_create(NLOPT_LD_LBFGS, (unsigned)study->factor_names.keys.count);
    if (!optimizer)
        return fail_memory(error);
    nlopt_set_min_objective(optimizer, cost_of, &(struct problem){study, left_out});
    nlopt_set_ftol_rel(optimizer, 1e-12);
    const nlopt_result result = nlopt_optimize(optimizer, unknowns, &cost);
    nlopt_destroy(optimizer);
    *solution = solution_of(study, unknowns);
    return result > 0 || fail(error, "the fit did not converge: %s", nlopt_result_to_string(result));
}

static double watts_of(const struct study *study, const struct measurement *measurement,
                       const struct solution *solution)
{
    double unused[MOST_FACTORS] = {0};
    return predict(study, measurement, solution, unused);
}

bool study_fit(struct study *study, struct solution *solution, ww_error *error)
{
    struct measurement *first = study->measurements.items, *end = first + study->measurements.count;
    if (!solve(study, NULL, solution, error))
        return false;
    for (struct measurement *measurement = first; measurement < end; measurement++) {
        measurement->fitted_w = watts_of(study, measurement, solution);
        if (!*measurement->program || measurement->left_out_w > 0)
            continue;
        struct solution without;
        if (!solve(study, measurement->program, &without, error))
            return false;
        for (struct measurement *same = measurement; same < end; same++)
            if (strcmp(same->program, measurement->program) == 0)
                same->left_out_w = watts_of(study, same, &without);
    }
    return true;
}
