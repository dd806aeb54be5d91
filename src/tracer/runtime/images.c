/* From what a program holds to the cubin that runs on the model. NVIDIA's own tools unpack and assemble it. */
#include "tracer/runtime/images.h"

#include <dirent.h>

#define WRAPPER_MAGIC UINT32_C(0x466243b1)
#define FAT_BINARY_MAGIC UINT32_C(0xba55ed50)

/* What nvcc puts around a fat binary. */
struct wrapper {
    uint32_t magic, version;
    const void *fat_binary;
};

struct fat_header {
    uint32_t magic;
    uint16_t version, header_bytes;
    uint64_t bytes;
};

static struct image read_image(const char *path)
{
    byte_array bytes = {0};
    if (!read_whole(path, &bytes))
        stop("%s: %m", path);
    struct image image = {.path = strdup(path)};
    need_memory(image.path);
    ww_error error = {0};
    stop_unless(cubin_open(&image.cubin, bytes.items, bytes.count, &error), &error);
    return image;
}

static void free_image(struct image *image)
{
    free((char *)image->cubin.bytes);
    free(image->path);
}

/* Code runs on its own architecture, and on later ones of its generation. */
static bool runs_on_model(uint32_t architecture)
{
    const uint32_t own = tracing_job()->model.model_architecture;
    return architecture / 10 == own / 10 && architecture <= own;
}

_Noreturn static void stop_for_code(uint32_t other)
{
    const struct ww_model *model = &tracing_job()->model;
    char has[32] = "only PTX";
    if (other)
        snprintf(has, sizeof has, "sm_%u", other);
    stop("the program has no machine code for %s (it has %s); build it with -arch=sm_%u%s", model->model_name, has,
         model->model_architecture, other >= 70 ? ", or choose another --model" : "");
}

static int is_cubin(const struct dirent *entry)
{
    const char *ending = strrchr(entry->d_name, '.');
    return ending && strcmp(ending, ".cubin") == 0;
}

static struct image best_in(const char *folder)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, is_cubin, alphasort);
    if (count < 0)
        stop("%s: %m", folder);
    struct image best = {0};
    uint32_t newest = 0;
    for (int i = 0; i < count; i++) {
        struct image image = read_image(path_join(folder, entries[i]->d_name).text);
        const uint32_t architecture = image.cubin.architecture;
        newest = max_u32(newest, architecture);
        const bool is_better = runs_on_model(architecture) && architecture >= best.cubin.architecture;
        free_image(is_better ? &best : &image);
        if (is_better)
            best = image;
        free(entries[i]);
    }
    free(entries);
    if (!best.path)
        stop_for_code(newest);
    return best;
}

static void run(const char *const *arguments, const char *folder)
{
    ww_error error = {0};
    char *printed = tool_run(arguments, folder, &error);
    stop_unless(printed, &error);
    free(printed);
}

static void save(const char *folder, const char *name, const void *bytes, size_t count)
{
    ww_error error = {0};
    stop_unless(write_whole(path_join(folder, name).text, bytes, count, &error), &error);
}

/* This is the driver's compilation just in time. */
static void assemble(const char *folder, const char *ptx)
{
    const uint32_t architecture = tracing_job()->model.model_architecture;
    char ptxas[PATH_MAX], target[32];
    ww_error error = {0};
    stop_unless(tool_find("ptxas", ptxas, &error), &error);
    snprintf(target, sizeof target, "-arch=sm_%u%s", architecture, architecture_suffix(architecture));
    save(folder, "code.ptx", ptx, strlen(ptx));
    const char *lines = strstr(ptx, "\t.loc") ? "-lineinfo" : NULL;
    run((const char *[]){ptxas, target, "code.ptx", "-o", "code.cubin", lines, NULL}, folder);
}

struct image image_load(const void *start)
{
    const struct path folder = tracing_scratch_folder();
    struct fat_header header;
    memcpy(&header.magic, start, sizeof header.magic);
    if (header.magic == WRAPPER_MAGIC) {
        start = ((const struct wrapper *)start)->fat_binary;
        header.magic = FAT_BINARY_MAGIC;
    }
    if (header.magic == FAT_BINARY_MAGIC) {
        memcpy(&header, start, sizeof header);
        save(folder.text, "code.fatbin", start, header.header_bytes + header.bytes);
        run((const char *[]){tracing_job()->cuobjdump, "-xelf", "all", "code.fatbin", NULL}, folder.text);
    } else if (memcmp(start, ELFMAG, SELFMAG) == 0) {
        save(folder.text, "code.cubin", start, cubin_size(start));
    } else {
        assemble(folder.text, start);
    }
    return best_in(folder.text);
}
