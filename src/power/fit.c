/* Non-negative least squares on relative errors, pulled toward the starting values, with nested cross-validation.
 *
 * The factors form a tree: each energy's is pulled toward its component's, that toward its group's, that toward the
 * chip's, and that toward 1. So a chip that draws a tenth more everywhere is cheap to explain, and an energy that no
 * measurement exercises follows its neighbours. */
#include "power/fit.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/numbers.h"
#include <math.h>
#include <nlopt.h>
#include <string.h>

enum { MOST_FOLDS = 10, FEWEST_FOLDS_TO_CHOOSE = 4, MOST_NODES = MOST_ENERGIES + 2 * MOST_COMPONENTS + 1 };
enum { MOST_EVALUATIONS = 5000, REMEMBERED_STEPS = 10, REMEMBERED_WORKLOADS = 512 };

static const double most_repeat_difference = 0.02; /* of the measured watts */

/* The usual one is the square of 5% of noise over 15% of doubt in each factor. */
static const double pulls[] = {1, 0.3, 0.1, 0.03, 0.01, 1e-3, 1e-4};
enum { USUAL_PULL = 2, MOST_PULLS = COUNT_OF(pulls) };

struct fitter {
    const struct fit_data *data;
    size_t width, nodes; /* the energies are the first nodes, and the chip is the last */
    size_t parents[MOST_NODES];
    size_t folds, *fold_of;
    const double *pulls;
    size_t pull_count;

    /* The normal equations: `width` rows of the matrix, then the right side. */
    double *fold_equations, *equations;
    double pull;
    nlopt_opt optimizer;
    double factors[MOST_PULLS][MOST_NODES];
    double *left_out_w; /* by pull and measurement */
    struct arena arena;
};

/* Relative errors on measurements that were left out: their sums by pull, and their squared gaps between two pulls. */
struct errors {
    double count, sums[MOST_PULLS], squared_gaps[MOST_PULLS][MOST_PULLS];
};

static size_t equation_size(const struct fitter *fitter)
{
    return (fitter->width + 1) * fitter->width;
}

static double dot(const double *a, const double *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

VECTORIZED static void add_scaled(double *restrict sum, const double *restrict more, double scale, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sum[i] += scale * more[i];
}

static double objective(unsigned nodes, const double *factors, double *gradient, void *context)
{
    const struct fitter *fitter = context;
    const size_t width = fitter->width;
    const double *right = fitter->equations + width * width;
    double slope[MOST_NODES] = {0};
    for (size_t i = 0; i < width; i++)
        add_scaled(slope, fitter->equations + i * width, 2 * (factors[i] - 1), width);
    double cost = 0;
    for (size_t i = 0; i < width; i++) {
        cost += (factors[i] - 1) * (slope[i] / 2 - 2 * right[i]);
        slope[i] -= 2 * right[i];
    }
    for (size_t node = 0; node < nodes; node++) {
        const bool is_chip = node + 1 == nodes;
        const double gap = factors[node] - (is_chip ? 1 : factors[fitter->parents[node]]);
        cost += fitter->pull * gap * gap;
        slope[node] += 2 * fitter->pull * gap;
        if (!is_chip)
            slope[fitter->parents[node]] -= 2 * fitter->pull * gap;
    }
    for (size_t node = 0; gradient && node < nodes; node++)
        gradient[node] = slope[node] / fitter->pull;
    return cost / fitter->pull;
}

/* Improves the factors in place. A search that ends on rounding has still found the least cost, so only a lack of
 * memory is a failure. */
static bool solve(struct fitter *fitter, double pull, double *factors)
{
    double cost;
    fitter->pull = pull;
    return nlopt_optimize(fitter->optimizer, factors, &cost) != NLOPT_OUT_OF_MEMORY;
}

static void plant_tree(struct fitter *fitter)
{
    const struct energies *energies = fitter->data->energies;
    const size_t components = fitter->width, groups = components + energies->component_count;
    for (size_t i = 0; i < energies->count; i++)
        fitter->parents[i] = components + energies->items[i].component;
    size_t group_count = 0;
    for (size_t i = 0; i < energies->component_count; i++) {
        size_t first = 0;
        while (strcmp(energies->components[first].group, energies->components[i].group) != 0)
            first++;
        fitter->parents[components + i] = first < i ? fitter->parents[components + first] : groups + group_count++;
    }
    fitter->nodes = groups + group_count + 1;
    for (size_t i = 0; i < group_count; i++)
        fitter->parents[groups + i] = fitter->nodes - 1;
}

/* Counters that are measured again differ a little, so two measurements that name no program are of one workload if
 * their starting watts nearly agree, energy by energy. */
static bool is_same_workload(const struct fitter *fitter, size_t first, size_t second)
{
    if (fitter->data->programs[first] && fitter->data->programs[second])
        return fitter->data->programs[first] == fitter->data->programs[second];
    const double *a = fitter->data->start_w + first * fitter->width,
                 *b = fitter->data->start_w + second * fitter->width;
    double allowed_w = most_repeat_difference * fitter->data->measured_w[first];
    for (size_t i = 0; i < fitter->width && allowed_w >= 0; i++)
        allowed_w -= fabs(a[i] - b[i]);
    return allowed_w >= 0;
}

/* Repeats of a workload share a fold, so that they do not vouch for each other. Past the first few hundred workloads,
 * a fit has too few unknowns to learn any one by heart, and they are no longer remembered. */
static void assign_folds(struct fitter *fitter)
{
    size_t firsts[REMEMBERED_WORKLOADS], count = 0;
    for (size_t i = 0; i < fitter->data->count; i++) {
        size_t workload = 0;
        while (workload < count && !is_same_workload(fitter, firsts[workload], i))
            workload++;
        if (workload == count && count < REMEMBERED_WORKLOADS)
            firsts[count++] = i;
        fitter->fold_of[i] = (workload < count ? workload : i) % MOST_FOLDS;
    }
    fitter->folds = min_u64(count, MOST_FOLDS);
}

/* The unknowns are the factors less one, and each measurement's equation is divided by its watts. */
static void form_equations(struct fitter *fitter)
{
    const size_t width = fitter->width;
    for (size_t i = 0; i < fitter->data->count; i++) {
        const double *start_w = fitter->data->start_w + i * width, measured_w = fitter->data->measured_w[i];
        double *equations = fitter->fold_equations + fitter->fold_of[i] * equation_size(fitter);
        double unexplained_w = measured_w;
        for (size_t j = 0; j < width; j++) {
            add_scaled(equations + j * width, start_w, start_w[j] / (measured_w * measured_w), width);
            unexplained_w -= start_w[j];
        }
        add_scaled(equations + width * width, start_w, unexplained_w / (measured_w * measured_w), width);
    }
}

static bool prepare(struct fitter *fitter)
{
    const size_t count = fitter->data->count;
    plant_tree(fitter);
    fitter->fold_of = arena_allocate(&fitter->arena, count, sizeof(size_t));
    fitter->left_out_w = arena_allocate(&fitter->arena, count * MOST_PULLS, sizeof(double));
    fitter->equations = arena_allocate(&fitter->arena, equation_size(fitter), sizeof(double));
    fitter->fold_equations = arena_allocate(&fitter->arena, equation_size(fitter) * MOST_FOLDS, sizeof(double));
    nlopt_opt optimizer = fitter->optimizer = nlopt_create(NLOPT_LD_LBFGS, (unsigned)fitter->nodes);
    if (!fitter->fold_of || !fitter->left_out_w || !fitter->equations || !fitter->fold_equations || !optimizer)
        return false;
    assign_folds(fitter);
    form_equations(fitter);
    nlopt_set_min_objective(optimizer, objective, fitter);
    nlopt_set_lower_bounds1(optimizer, 0);
    for (int i = 0; i < (int)fitter->width; i++)
        if (fitter->data->is_kept[i]) {
            nlopt_set_lower_bound(optimizer, i, 1);
            nlopt_set_upper_bound(optimizer, i, 1);
        }
    nlopt_set_vector_storage(optimizer, REMEMBERED_STEPS);
    nlopt_set_ftol_rel(optimizer, 1e-9);
    nlopt_set_maxeval(optimizer, MOST_EVALUATIONS);
    return true;
}

/* Sums the equations of all folds but two, and starts the factors at 1. */
static void leave_out(struct fitter *fitter, size_t first, size_t second, double *factors)
{
    const size_t size = equation_size(fitter);
    memset(fitter->equations, 0, size * sizeof(double));
    for (size_t fold = 0; fold < fitter->folds; fold++)
        if (fold != first && fold != second)
            add_scaled(fitter->equations, fitter->fold_equations + fold * size, 1, size);
    for (size_t node = 0; node < fitter->nodes; node++)
        factors[node] = 1;
}

/* Tests the fit of each pull. `predicted_w`, by pull and measurement, may be NULL. */
static void test_on_fold(const struct fitter *fitter, size_t fold, struct errors *errors, double *predicted_w)
{
    const struct fit_data *data = fitter->data;
    for (size_t i = 0; i < data->count; i++) {
        if (fitter->fold_of[i] != fold)
            continue;
        double error[MOST_PULLS];
        for (size_t pull = 0; pull < fitter->pull_count; pull++) {
            const double watts = dot(data->start_w + i * fitter->width, fitter->factors[pull], fitter->width);
            error[pull] = fabs(watts / data->measured_w[i] - 1);
            errors->sums[pull] += error[pull];
            for (size_t stronger = 0; stronger < pull; stronger++)
                errors->squared_gaps[pull][stronger] += pow(error[stronger] - error[pull], 2);
            if (predicted_w)
                predicted_w[pull * data->count + i] = watts;
        }
        errors->count++;
    }
}

/* The strongest pull that the best one does not beat by a standard error. */
static size_t choose_pull(const struct fitter *fitter, const struct errors *errors, size_t folds)
{
    if (fitter->pull_count == 1)
        return 0;
    if (folds < FEWEST_FOLDS_TO_CHOOSE)
        return USUAL_PULL;
    size_t best = 0;
    for (size_t pull = 1; pull < fitter->pull_count; pull++)
        if (errors->sums[pull] < errors->sums[best])
            best = pull;
    for (size_t pull = 0; pull < best; pull++) {
        const double gap = errors->sums[pull] - errors->sums[best];
        if (gap * gap <= errors->squared_gaps[best][pull] - gap * gap / errors->count)
            return pull;
    }
    return best;
}

/* Each fit starts from that of the pull before. */
static bool fit_each_pull(struct fitter *fitter, size_t first_left_out, size_t second_left_out)
{
    leave_out(fitter, first_left_out, second_left_out, fitter->factors[0]);
    for (size_t pull = 0; pull < fitter->pull_count; pull++) {
        if (pull > 0)
            memcpy(fitter->factors[pull], fitter->factors[pull - 1], sizeof fitter->factors[pull]);
        if (!solve(fitter, fitter->pulls[pull], fitter->factors[pull]))
            return false;
    }
    return true;
}

/* One fit without two folds serves both: each is a test for the choice of pull that is made without the other. */
static bool cross_validate(struct fitter *fitter, size_t *chosen_pull, double *left_out_w)
{
    struct errors all = {0}, without[MOST_FOLDS] = {0};
    for (size_t first = 0; first < fitter->folds; first++) {
        if (!fit_each_pull(fitter, first, first))
            return false;
        test_on_fold(fitter, first, &all, fitter->left_out_w);
        for (size_t second = 0; second < first && fitter->pull_count > 1; second++) {
            if (!fit_each_pull(fitter, first, second))
                return false;
            test_on_fold(fitter, first, &without[second], NULL);
            test_on_fold(fitter, second, &without[first], NULL);
        }
    }
    const size_t count = fitter->data->count;
    for (size_t i = 0; i < count; i++) {
        const size_t pull = choose_pull(fitter, &without[fitter->fold_of[i]], fitter->folds - 1);
        left_out_w[i] = fitter->folds > 1 ? fitter->left_out_w[pull * count + i] : NAN;
    }
    *chosen_pull = choose_pull(fitter, &all, fitter->folds);
    return true;
}

/* For each energy, fits the watts that would be measured if it alone were a little higher than it started. */
static bool find_resolutions(struct fitter *fitter, struct fit *fit)
{
    const double step = 0.1;
    const size_t width = fitter->width;
    for (size_t i = 0; i < width; i++) {
        double factors[MOST_NODES];
        leave_out(fitter, MOST_FOLDS, MOST_FOLDS, factors);
        for (size_t j = 0; j < width; j++)
            fitter->equations[width * width + j] = step * fitter->equations[i * width + j];
        if (!solve(fitter, fit->pull, factors))
            return false;
        fit->resolutions[i] = fmin(fmax((factors[i] - 1) / step, 0), 1);
    }
    return true;
}

static bool fit_all(struct fitter *fitter, struct fit *fit, double *left_out_w)
{
    size_t pull;
    if (!prepare(fitter) || !cross_validate(fitter, &pull, left_out_w))
        return false;
    fit->pull = fitter->pulls[pull];
    fit->folds = fitter->folds;
    double factors[MOST_NODES];
    leave_out(fitter, MOST_FOLDS, MOST_FOLDS, factors);
    if (!solve(fitter, fit->pull, factors))
        return false;
    memcpy(fit->factors, factors, fitter->width * sizeof *factors);
    return find_resolutions(fitter, fit);
}

bool fit_energies(const struct fit_data *data, double pull, struct fit *fit, double *left_out_w, ww_error *error)
{
    struct fitter fitter = {.data = data,
                            .width = data->energies->count,
                            .pulls = pull > 0 ? &pull : pulls,
                            .pull_count = pull > 0 ? 1 : MOST_PULLS};
    const bool fitted = fit_all(&fitter, fit, left_out_w);
    nlopt_destroy(fitter.optimizer);
    arena_free(&fitter.arena);
    return fitted || fail_memory(error);
}
