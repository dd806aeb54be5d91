/* Fills the part of constant bank 0 that the driver fills on a GPU. The offsets are those that ptxas's code reads. */
#include "tracer/sass/machine.h"

#include <math.h>
#include <string.h>

/* A field at offset 0 does not exist, except for `block`. */
struct layout {
    unsigned first_architecture;
    uint16_t parameters;
    uint16_t block, grid, stack_top, dynamic_shared_bytes, serial, sms, environment;
    uint16_t shared_window, local_window, bank_0_address, parameters_address, bank_3_address;
    uint16_t reserved_bytes, reserved_end, reserved_scratch;
    uint16_t has_clusters, cluster, cluster_reciprocal, clusters, cluster_blocks, shared_bytes;
};

// clang-format off
static const struct layout layouts[] = {
    {100, .parameters = 0x380, .block = 0x360, .grid = 0x370, .stack_top = 0x37c, .dynamic_shared_bytes = 0x2ac,
     .serial = 0x140, .sms = 0x2d0, .environment = 0x250, .local_window = 0x2f8, .parameters_address = 0x348,
     .bank_3_address = 0x120, .reserved_bytes = 0x16c, .reserved_end = 0x278, .reserved_scratch = 0x27c,
     .has_clusters = 0x36c, .cluster = 0x2a0, .cluster_reciprocal = 0x2b0, .clusters = 0x2c0, .cluster_blocks = 0x2cc,
     .shared_bytes = 0x2bc},
    {90, .parameters = 0x210, .grid = 0xc, .stack_top = 0x28, .dynamic_shared_bytes = 0x2c, .serial = 0x30,
     .sms = 0x10c, .environment = 0x40, .shared_window = 0x18, .local_window = 0x20, .parameters_address = 0x198,
     .bank_3_address = 0xd0, .reserved_bytes = 0x114, .reserved_end = 0x68, .reserved_scratch = 0x6c,
     .has_clusters = 0x140, .cluster = 0x144, .cluster_reciprocal = 0x150, .clusters = 0x15c, .cluster_blocks = 0x188,
     .shared_bytes = 0x13c},
    {0, .parameters = 0x160, .grid = 0xc, .stack_top = 0x28, .dynamic_shared_bytes = 0x2c, .serial = 0x30,
     .sms = 0x10c, .environment = 0x88, .shared_window = 0x18, .local_window = 0x20, .bank_0_address = 0x40,
     .bank_3_address = 0x50, .reserved_bytes = 0x114, .reserved_end = 0x120, .reserved_scratch = 0x124},
};
// clang-format on

/* Hardware gives out shared memory in units. Cooperative groups keep their scratch in the reserved part. */
enum { SHARED_UNIT_BYTES = 256, DYNAMIC_ALIGNMENT = 16, SCRATCH_OFFSET = 256 };

#define PUT(type, offset, ...) put(machine, offset, (const type[]){__VA_ARGS__}, sizeof(const type[]){__VA_ARGS__})

static void put(struct machine *machine, uint16_t offset, const void *data, size_t bytes)
{
    if (offset)
        memcpy(machine->driver_bank + offset, data, bytes);
}

/* Code divides by a cluster's size by multiplying and truncating, so the reciprocal must not be too small. */
static float reciprocal_above(uint32_t size)
{
    float reciprocal = 1.0f / (float)size;
    return (double)reciprocal * size < 1 ? nextafterf(reciprocal, 1) : reciprocal;
}

static void put_clusters(struct machine *machine, const struct layout *layout)
{
    const uint32_t *size = machine->cluster_size, *grid = machine->launch->grid;
    PUT(uint32_t, layout->has_clusters, machine->launch->cluster[0] != 0);
    PUT(uint32_t, layout->cluster, size[0], size[1], size[2]);
    PUT(float, layout->cluster_reciprocal, reciprocal_above(size[0]), reciprocal_above(size[1]),
        reciprocal_above(size[2]));
    PUT(uint32_t, layout->clusters, grid[0] / size[0], grid[1] / size[1], grid[2] / size[2]);
    PUT(uint32_t, layout->cluster_blocks, machine->cluster_blocks);
}

/* The driver's reserve follows the kernel's shared memory from sm_80, and precedes it from sm_90. */
static void put_shared_memory(struct machine *machine, const struct layout *layout)
{
    const struct sass_launch *launch = machine->launch;
    unsigned architecture = machine->program->architecture;
    uint64_t asked =
        divide_up(launch->static_shared_bytes, DYNAMIC_ALIGNMENT) * DYNAMIC_ALIGNMENT + launch->dynamic_shared_bytes;
    uint32_t own = (uint32_t)divide_up(asked, SHARED_UNIT_BYTES) * SHARED_UNIT_BYTES;
    uint32_t reserved = architecture >= 80 ? RESERVED_SHARED_BYTES : 0, start = architecture >= 90 ? 0 : own;
    machine->shared_bytes = own + reserved;
    PUT(uint32_t, layout->dynamic_shared_bytes, launch->dynamic_shared_bytes);
    PUT(uint32_t, layout->shared_bytes, machine->shared_bytes);
    PUT(uint32_t, layout->reserved_bytes, reserved);
    PUT(uint32_t, layout->reserved_end, start + reserved);
    PUT(uint32_t, layout->reserved_scratch, start + SCRATCH_OFFSET);
}

void sass_prepare_banks(struct machine *machine)
{
    const struct sass_launch *launch = machine->launch;
    const struct layout *layout = layouts;
    while (layout->first_architecture > machine->program->architecture)
        layout++;

    for (size_t i = 0; i < SASS_CONSTANT_BANKS; i++)
        if (launch->banks[i].data)
            machine->banks[i] = (struct sass_bank){launch->banks[i].data, min_u32(launch->banks[i].bytes, BANK_BYTES)};
    if (machine->banks[0].data)
        memcpy(machine->driver_bank, machine->banks[0].data, machine->banks[0].bytes);
    machine->banks[0] = (struct sass_bank){machine->driver_bank, BANK_BYTES};

    memcpy(machine->driver_bank + layout->block, launch->block, sizeof launch->block);
    put(machine, layout->grid, launch->grid, sizeof launch->grid);
    PUT(uint32_t, layout->stack_top, STACK_TOP);
    PUT(uint64_t, layout->serial, launch->serial);
    PUT(uint32_t, layout->sms, max_u32(machine->device->sms, 1));
    PUT(uint32_t, layout->environment, 0, (uint32_t)(launch->grid_workspace >> 32), (uint32_t)launch->grid_workspace);
    PUT(uint64_t, layout->shared_window, SASS_SHARED_WINDOW);
    PUT(uint64_t, layout->local_window, SASS_LOCAL_WINDOW);
    PUT(uint64_t, layout->bank_0_address, CONSTANT_WINDOW);
    PUT(uint64_t, layout->parameters_address, CONSTANT_WINDOW + layout->parameters);
    PUT(uint64_t, layout->bank_3_address, CONSTANT_WINDOW + UINT64_C(3) * BANK_BYTES);
    put_shared_memory(machine, layout);
    put_clusters(machine, layout);
}
