/* Textures and surfaces. A texture has one level, so a level of detail changes nothing. */
#include "tracer/sass/instructions/formats.h"
#include "tracer/sass/memory.h"

enum { CHANNELS = 4, HANDLE_MASK = (1 << 20) - 1, CUBE_FACES = 6, WEIGHT_STEPS = 256, FARTHEST = 1 << 30 };

typedef union {
    uint32_t u[CHANNELS];
    float f[CHANNELS];
} texel;

struct sampler {
    struct warp *warp;
    unsigned lane;
    const struct sass_texture *texture;
    unsigned dimensions;
    bool layered, cube;
};

/* From "2D", "ARRAY_1D", "CUBE" or "2D_ARRAY". */
static struct sampler sampler_for(struct warp *warp, const char *shape)
{
    const char *digit = strpbrk(shape, "123");
    bool cube = strstr(shape, "CUBE");
    return (struct sampler){.warp = warp,
                            .dimensions = cube || !digit ? 3 : (unsigned)(*digit - '0'),
                            .layered = strstr(shape, "ARRAY"),
                            .cube = cube};
}

/* Operands name a handle by a uniform or ordinary register, or by a bank and the index of a word in it. */
static uint32_t named_handle(struct warp *warp, const struct operand *operands, unsigned lane)
{
    uint32_t handle = warp->registers[operands[0].row].u[lane];
    if (!is_register(&operands[0]))
        read_constant(warp, (unsigned)(operands[0].value % SASS_CONSTANT_BANKS), 4 * (uint32_t)operands[1].value,
                      &handle, sizeof handle);
    return handle;
}

static bool bind(struct sampler *sampler, unsigned lane, uint32_t handle)
{
    const struct sass_device *device = sampler->warp->machine->device;
    sampler->lane = lane;
    sampler->texture = device->find_texture ? device->find_texture(device->context, handle & HANDLE_MASK) : NULL;
    if (!sampler->texture)
        sass_fault(sampler->warp, lane, "0x%x is no texture or surface", handle);
    else
        sampler->warp->machine->addresses.u[lane] = sampler->texture->address;
    return sampler->texture;
}

static uint8_t *bytes_at(const struct sampler *sampler, uint64_t x_bytes, int64_t y, int64_t z, uint32_t bytes)
{
    const struct sass_texture *texture = sampler->texture;
    uint64_t address = texture->address + ((uint64_t)z * texture->height + (uint64_t)y) * texture->row_bytes + x_bytes;
    sampler->warp->machine->addresses.u[sampler->lane] = address;
    return sass_generic_bytes(sampler->warp, sampler->lane, address, bytes);
}

static int64_t size_of(const struct sass_texture *texture, unsigned axis)
{
    return max_u32(axis == 0 ? texture->width : axis == 1 ? texture->height : texture->depth, 1);
}

static int64_t clamp(int64_t at, int64_t size)
{
    return at < 0 ? 0 : at < size ? at : size - 1;
}

static bool is_inside(const struct sass_texture *texture, const int64_t at[3])
{
    return at[0] == clamp(at[0], size_of(texture, 0)) && at[1] == clamp(at[1], size_of(texture, 1)) &&
           at[2] == clamp(at[2], size_of(texture, 2));
}

static texel fetch(const struct sampler *sampler, const int64_t at[3])
{
    const struct sass_texture *texture = sampler->texture;
    unsigned bits = 8u * texture->channel_bytes, bytes = (unsigned)texture->channels * texture->channel_bytes;
    bool is_signed = texture->channel_kind == SASS_SIGNED, is_float = texture->channel_kind == SASS_FLOAT;
    texel value = {0};
    if (!is_inside(texture, at)) {
        for (size_t i = 0; i < CHANNELS && !texture->linear_memory; i++)
            value.f[i] = texture->border[i];
        return value;
    }
    const uint8_t *cell = bytes_at(sampler, (uint64_t)at[0] * bytes, at[1], at[2], bytes);
    for (size_t i = 0; cell && i < texture->channels; i++) {
        memcpy(&value.u[i], cell + i * texture->channel_bytes, texture->channel_bytes);
        int64_t number = extend(value.u[i], bits, is_signed);
        if (is_float && bits == 16)
            value.f[i] = (float)widen(value.u[i], format_of(TYPE_F16));
        else if (!is_float && texture->normalized_read && bits < 32)
            value.f[i] = fmaxf((float)number / (float)saturate(INT32_MAX, bits, is_signed), -1);
        else
            value.u[i] = (uint32_t)number;
    }
    return value;
}

/* Wrapping and mirroring need normalized coordinates. */
static int64_t apply_address_mode(const struct sampler *sampler, unsigned axis, int64_t at)
{
    const struct sass_texture *texture = sampler->texture;
    int64_t size = size_of(texture, axis), in_two = (at % (2 * size) + 2 * size) % (2 * size);
    enum sass_address_mode mode = sampler->cube ? SASS_CLAMP : texture->address_modes[axis];
    if (mode == SASS_BORDER)
        return at;
    if (mode == SASS_CLAMP || !texture->normalized_coordinates)
        return clamp(at, size);
    return mode == SASS_WRAP ? in_two % size : in_two < size ? in_two : 2 * size - 1 - in_two;
}

/* Turns a direction into a face, and a place on it between 0 and 1. */
static int64_t project_on_cube(float at[3])
{
    float x = at[0], y = at[1], z = at[2];
    int axis = fabsf(z) >= fabsf(x) && fabsf(z) >= fabsf(y) ? 2 : fabsf(y) >= fabsf(x),
        face = 2 * axis + (at[axis] < 0);
    float major = fabsf(at[axis]);
    at[0] = ((float[]){-z, z, x, x, x, -x}[face] / major + 1) / 2;
    at[1] = ((float[]){-y, -y, z, -z, -y, -y}[face] / major + 1) / 2;
    return face;
}

/* The texels around a point: the first on each axis, and the weight of the next in steps of 1/256. */
struct footprint {
    unsigned axes;
    int64_t first[3];
    double weight[3];
};

static struct footprint footprint_of(const struct sampler *sampler, float at[3], uint32_t layer, bool blends)
{
    const struct sass_texture *texture = sampler->texture;
    struct footprint footprint = {.axes = sampler->cube ? 2 : sampler->dimensions};
    footprint.first[2] =
        clamp(sampler->cube ? (int64_t)layer * CUBE_FACES + project_on_cube(at) : layer, size_of(texture, 2));
    if (footprint.axes == 2 && texture->height <= 1 && at[1] == 0) /* tex1D is compiled as 2D */
        footprint.axes = 1;
    for (unsigned axis = 0; axis < footprint.axes; axis++) {
        double place =
            texture->normalized_coordinates || sampler->cube ? at[axis] * (float)size_of(texture, axis) : at[axis];
        place = isnan(place) ? 0 : fmin(fmax(place - (blends ? 0.5 : 0), -FARTHEST), FARTHEST);
        footprint.first[axis] = (int64_t)floor(place);
        footprint.weight[axis] = floor((place - floor(place)) * WEIGHT_STEPS + 0.5) / WEIGHT_STEPS;
    }
    return footprint;
}

static texel fetch_corner(const struct sampler *sampler, const struct footprint *footprint, unsigned corner)
{
    int64_t at[3] = {footprint->first[0], footprint->first[1], footprint->first[2]};
    for (unsigned axis = 0; axis < footprint->axes; axis++)
        at[axis] = apply_address_mode(sampler, axis, at[axis] + (corner >> axis & 1));
    return fetch(sampler, at);
}

static texel blend_corners(const struct sampler *sampler, const struct footprint *footprint)
{
    double sum[CHANNELS] = {0};
    for (unsigned corner = 1u << footprint->axes; corner--;) {
        double weight = 1;
        for (unsigned axis = 0; axis < footprint->axes; axis++)
            weight *= corner >> axis & 1 ? footprint->weight[axis] : 1 - footprint->weight[axis];
        texel value = weight ? fetch_corner(sampler, footprint, corner) : (texel){0};
        for (size_t i = 0; i < CHANNELS; i++)
            sum[i] += weight * value.f[i];
    }
    return (texel){.f = {(float)sum[0], (float)sum[1], (float)sum[2], (float)sum[3]}};
}

/* TLD fetches by integers, TLD4 gathers one channel of four texels, and TEX samples. */
static texel sample(const struct sampler *sampler, const struct op *op, const uint32_t *arguments)
{
    const char *name = op->instruction.opcode;
    uint32_t layer = sampler->layered ? *arguments++ & 0xffff : 0;
    bool gathers = name[3] == '4';
    if (name[1] == 'L' && !gathers) {
        int64_t at[3] = {0, 0, layer};
        for (unsigned axis = 0; axis < sampler->dimensions; axis++)
            at[axis] = (int32_t)arguments[axis];
        return is_inside(sampler->texture, at) ? fetch(sampler, at) : (texel){0};
    }
    float at[3] = {0};
    memcpy(at, arguments, sampler->dimensions * sizeof *at);
    struct footprint footprint = footprint_of(sampler, at, layer, gathers || sampler->texture->linear_filter);
    if (!gathers)
        return sampler->texture->linear_filter ? blend_corners(sampler, &footprint)
                                               : fetch_corner(sampler, &footprint, 0);
    unsigned channel = HAS(op, G) ? 1 : HAS(op, A) ? 3 : strstr(name, ".R") ? 0 : 2;
    texel four;
    for (size_t i = 0; i < CHANNELS; i++)
        four.u[i] = fetch_corner(sampler, &footprint, (unsigned[]){2, 3, 1, 0}[i]).u[channel];
    return four;
}

/* The arguments are the layer and coordinates, then the handle if it is in a register, then the level. The second
 * register starts at the handle, or with .SCR halfway. The first two channels that are wanted go to the second result.
 */
static void read_texture(struct warp *warp, const struct op *op, uint32_t lanes)
{
    struct sampler sampler = sampler_for(warp, op->in[4].word);
    bool bindless = !op->in[2].present;
    unsigned coordinates = sampler.dimensions + sampler.layered,
             count = coordinates + bindless + (HAS(op, LL) || HAS(op, LB));
    unsigned in_first = HAS(op, SCR) ? (count + 1) / 2 : coordinates;
    FOR_EACH_BIT (bit, lanes) {
        unsigned lane = (unsigned)bit, written = 0;
        uint32_t arguments[8] = {0};
        gather_words(warp, &op->in[0], lane, arguments, 4 * (size_t)in_first);
        gather_words(warp, &op->in[1], lane, arguments + in_first, 4 * (size_t)(count - in_first));
        if (!bind(&sampler, lane, bindless ? arguments[coordinates] : named_handle(warp, &op->in[2], lane)))
            return;
        texel value = sample(&sampler, op, arguments);
        FOR_EACH_BIT (channel, op->in[5].present ? op->in[5].value & 15 : 15) {
            unsigned row = row_after(&op->out[written < 2], written % 2);
            if (written++, row != ZERO_ROW)
                warp->registers[row].u[lane] = value.u[channel];
        }
    }
    write_predicate(warp, &op->out_predicate[0], lanes, 0);
}

/* x counts bytes. Outside the surface an access is clamped, ignored with .IGN, or a fault with .TRAP. */
static uint8_t *surface_cell(const struct sampler *sampler, const struct op *op)
{
    const struct sass_texture *surface = sampler->texture;
    int32_t given[4] = {0};
    gather_words(sampler->warp, &op->in[0], sampler->lane, given, 4 * (size_t)(sampler->dimensions + sampler->layered));
    int64_t at[3] = {given[0], sampler->dimensions > 1 ? given[1] : 0,
                     sampler->layered ? given[sampler->dimensions] & 0xffff : given[2]};
    int64_t row_bytes = size_of(surface, 0) * surface->channels * surface->channel_bytes;
    int64_t inside[3] = {clamp(at[0], row_bytes - op->bytes + 1), clamp(at[1], size_of(surface, 1)),
                         clamp(at[2], size_of(surface, 2))};
    if (!memcmp(at, inside, sizeof at) || !(HAS(op, IGN) || HAS(op, TRAP)))
        return bytes_at(sampler, (uint64_t)inside[0], inside[1], inside[2], op->bytes);
    if (HAS(op, TRAP))
        sass_fault(sampler->warp, sampler->lane, "(%d, %d, %d) is outside the surface", given[0], given[1], given[2]);
    return NULL;
}

static void access_surface(struct warp *warp, const struct op *op, uint32_t lanes)
{
    char shape[16] = "";
    const char *digit = strpbrk(op->instruction.opcode, "123");
    memcpy(shape, digit ? digit : "", digit ? min_u64(strcspn(digit, "."), sizeof shape - 1) : 0);
    struct sampler sampler = sampler_for(warp, shape);
    bool loads = op->out[0].present;
    FOR_EACH_BIT (bit, lanes) {
        unsigned lane = (unsigned)bit;
        uint32_t value[4] = {0};
        if (!bind(&sampler, lane, named_handle(warp, &op->in[loads ? 1 : 2], lane)))
            return;
        uint8_t *cell = surface_cell(&sampler, op);
        if (!loads)
            gather_words(warp, &op->in[1], lane, value, op->bytes);
        if (cell)
            memcpy(loads ? (void *)value : cell, loads ? cell : (void *)value, op->bytes);
        if (op->types[0])
            value[0] = (uint32_t)extend(value[0], 8u * op->bytes, !is_unsigned(op->types[0]));
        scatter_words(warp, &op->out[0], lane, value, op->bytes);
    }
    warp->machine->changes += !loads;
}

#define TEXTURE_FORMS "P? R R v r? v? n? w n?"
#define TEXTURE_HINTS " SCR B NODEP T P NDV EF EL LU EU NA "
#define SURFACES "D BA 1D 2D 3D 1D_ARRAY 2D_ARRAY U8 S8 U16 S16 32 64 128 IGN TRAP" CACHING

const struct opcode sass_texture_opcodes[] = {
    {"TEX TLD", TEXTURE_FORMS, TEXTURE_HINTS "LZ LL LB", read_texture, SASS_TEXTURE},
    {"TLD4", TEXTURE_FORMS, TEXTURE_HINTS "R G A", read_texture, SASS_TEXTURE},
    {"SULD", "R a v n?", SURFACES, access_surface, SASS_TEXTURE},
    {"SUST", "a r v n?", SURFACES, access_surface, SASS_TEXTURE},
    {0},
};
