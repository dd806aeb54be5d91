/* Carries a set's energies and its area over to a chip of other sizes. */
#include "power/energies.h"

#include <math.h>

double energy_size_factor(const struct energies *energies, const struct energy *energy, const struct sizes *sizes)
{
    const enum size size = energy->grows_with;
    return energy->size_exponent > 0 ? pow(sizes->at[size] / energies->sizes.at[size], energy->size_exponent) : 1;
}

void energies_resize(struct energies *energies, const struct sizes *sizes)
{
    for (struct energy *energy = energies->items; energy < energies->items + energies->count; energy++)
        energy->value *= energy_size_factor(energies, energy, sizes);
    energies->area_mm2 *= area_ratio(sizes, &energies->sizes);
    energies->sizes = *sizes;
}

double energies_area_mm2(const struct energies *energies, const struct ww_model *model)
{
    const struct sizes sizes = model_sizes(model);
    return model->model_machine == MACHINE_NVIDIA ? energies->area_mm2 * area_ratio(&sizes, &energies->sizes) : 0;
}
