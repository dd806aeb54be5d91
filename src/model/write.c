/* Writing a model as a model file. */
#include "model/derived.h"
#include "model/ini.h"
#include "model/parameters.h"
#include <string.h>

enum { FIRST_WITH_TENSOR_CORES = 70 };

static void write_parameters(const struct ww_model *model, FILE *stream)
{
    fprintf(stream, "[model]\nformat = %d\n", MODEL_FORMAT);
    const struct parameter_order order = parameters_by_section(model);
    const char *section = "model";
    for (size_t i = 0; order.at[i]; i++) {
        const struct parameter *parameter = order.at[i];
        if (!parameter_is_in_use(parameter, model))
            continue;
        if (strcmp(parameter->section, section) != 0)
            fprintf(stream, "\n[%s]\n", parameter->section);
        section = parameter->section;
        ini_write_entry(stream, parameter->key, parameter_value(parameter, model).text);
    }
}

char *model_text(const struct ww_model *model, ww_error *error)
{
    char *text = NULL;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    if (!stream)
        return fail_memory(error), NULL;
    write_parameters(model, stream);
    const bool whole = !ferror(stream);
    if (fclose(stream) == 0 && whole)
        return text;
    free(text);
    return fail_memory(error), NULL;
}

static void write_flops(FILE *stream, const struct ww_model *model, const char *kind, uint32_t fma_per_cycle)
{
    fprintf(stream, "# Peak %-12s %10.3f TFLOP/s\n", kind,
            2.0 * fma_per_cycle * model->gpu_sms * model->clock_core_mhz / 1e6);
}

static void write_nvidia_totals(const struct ww_model *model, FILE *stream)
{
    const struct carveouts carveouts = model_carveouts(model);
    const double slices = model->dram_channels * model->l2_slices_per_channel;
    write_flops(stream, model, "FP16", 2 * model->fp16_lanes);
    write_flops(stream, model, "FP32", model->fp32_lanes);
    write_flops(stream, model, "FP64", model->fp64_lanes);
    if (model->model_architecture >= FIRST_WITH_TENSOR_CORES)
        write_flops(stream, model, "tensor FP16", model->tensor_fp16_fma_per_cycle);
    fprintf(stream, "# Peak L1           %10.1f GB/s\n",
            model->clock_core_mhz * model->gpu_sms * model->l1_bytes_per_cycle / 1e3);
    fprintf(stream, "# Peak L2           %10.1f GB/s\n",
            model_clock_mhz(model, model->clock_l2_mhz) * slices * model->l2_bytes_per_cycle / 1e3);
    fprintf(stream, "# Peak DRAM         %10.1f GB/s\n", model_dram_bytes_per_s(model) / 1e9);
    fprintf(stream, "# All registers     %10.0f KiB\n", 4.0 * model->sm_registers * model->gpu_sms / 1024);
    fprintf(stream, "# All L1            %10u KiB\n", model->l1_size_kib * model->gpu_sms);
    fprintf(stream, "# All shared memory %10u KiB%s\n", carveouts.kib[carveouts.count - 1] * model->gpu_sms,
            model->l1_unified ? " at most, out of L1" : "");
    fprintf(stream, "# All L2            %10u KiB in %.0f slices\n\n", model->l2_size_kib, slices);
}

void ww_model_write(const ww_model *model, FILE *stream)
{
    if (model->model_machine == MACHINE_NVIDIA)
        write_nvidia_totals(model, stream);
    write_parameters(model, stream);
}
