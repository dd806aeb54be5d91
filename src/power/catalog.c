/* Lists and prints sets of energies. */
#include "base/asset.h"
#include "base/numbers.h"
#include "base/rows.h"
#include "power/energies.h"
#include <string.h>
#include <warpwatt/power.h>

static const char folder[] = "models/energies/";

bool ww_energies_list(const ww_output *output, ww_error *error)
{
    static const char *const names[] = {"energies", "standing", "description", "measured_error"};
    struct rows *rows = rows_open(output, names, COUNT_OF(names), error);
    for (const struct asset *asset = assets; rows && asset->path; asset++) {
        if (strncmp(asset->path, folder, strlen(folder)) != 0)
            continue;
        const char *file = asset->path + strlen(folder);
        char name[ENERGY_NAME_BYTES];
        snprintf(name, sizeof name, "%.*s", (int)(strlen(file) - strlen(".csv")), file);
        struct energies energies;
        if (!energies_load(&energies, name, error))
            return rows_abandon(rows), false;
        rows_text(rows, name);
        rows_text(rows, standing_name(energies.standing));
        rows_text(rows, energies.description);
        rows_text(rows, energies.measured_error);
    }
    return rows && rows_close(rows, error);
}

bool ww_energies_write(const char *name_or_path, FILE *stream, ww_error *error)
{
    struct energies energies;
    if (!energies_load(&energies, name_or_path, error))
        return false;
    energies_write(&energies, NULL, stream);
    return true;
}
