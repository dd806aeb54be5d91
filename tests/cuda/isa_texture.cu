/* Textures and surfaces. Channel c of the texel at (x, y, z) holds x + 10 y + 100 z + 1000 c. */
#include "isa.cuh"
#include <vector>

enum { WIDTH = 8, HEIGHT = 4, DEPTH = 6 };

static cudaResourceDesc make_array(int channels, int height, int depth, u32 flags = 0, int width = WIDTH)
{
    std::vector<float> texels;
    for (int z = 0; z < (depth ? depth : 1); z++)
        for (int y = 0; y < (height ? height : 1); y++)
            for (int x = 0; x < width * channels; x++)
                texels.push_back(x / channels + 10 * y + 100 * z + 1000 * (x % channels));
    int more = channels > 2 ? 32 : 0;
    cudaChannelFormatDesc format = cudaCreateChannelDesc(32, channels > 1 ? 32 : 0, more, more, cudaChannelFormatKindFloat);
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMalloc3DArray(&resource.res.array.array, &format, make_cudaExtent(width, height, depth), flags);
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(texels.data(), width * channels * 4, width, height ? height : 1);
    copy.dstArray = resource.res.array.array, copy.kind = cudaMemcpyHostToDevice;
    copy.extent = make_cudaExtent(width, height ? height : 1, depth ? depth : 1);
    cudaMemcpy3D(&copy);
    return resource;
}

static cudaTextureObject_t make_texture(cudaResourceDesc resource, cudaTextureAddressMode mode = cudaAddressModeClamp,
                                        cudaTextureFilterMode filter = cudaFilterModePoint,
                                        cudaTextureReadMode read = cudaReadModeElementType)
{
    cudaTextureDesc how = {{mode, mode, mode}, filter, read};
    how.normalizedCoords = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror;
    cudaTextureObject_t texture;
    EXPECT(cudaCreateTextureObject(&texture, &resource, &how, NULL) == cudaSuccess);
    return texture;
}

#define X ((int)threadIdx.x)
#define Y ((int)threadIdx.y)
#define Z ((int)threadIdx.z)

__global__ void fetch(cudaTextureObject_t integers, cudaTextureObject_t fractions)
{
    char4 texel = tex1Dfetch<char4>(integers, X);
    REQUIRE(X < 16 ? texel.x == -4 * X && texel.w == -4 * X - 3 : texel.y == 0);
    REQUIRE(X >= 16 || fabsf(tex1Dfetch<float4>(fractions, X).z + (4 * X + 2) / 127.0f) < 1e-6f);
}

TEST(linear_memory)
{
    signed char *bytes = managed<signed char>(64);
    for (int i = 0; i < 64; i++)
        bytes[i] = -i;
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {bytes, cudaCreateChannelDesc<char4>(), 64};
    RUN(fetch, 1, 32, make_texture(resource), make_texture(resource, cudaAddressModeClamp, cudaFilterModePoint, cudaReadModeNormalizedFloat));
}

__global__ void sample_points(cudaTextureObject_t line, cudaTextureObject_t plane, cudaTextureObject_t volume,
                              cudaTextureObject_t layers, cudaTextureObject_t lines)
{
    REQUIRE(tex1D<float>(line, X + 0.5f) == X && tex1D<float>(line, X + 50) == WIDTH - 1);
    float4 all = tex2D<float4>(plane, X, Y);
    REQUIRE(all.x == X + 10 * Y && all.y == all.x + 1000 && all.z == all.x + 2000 && all.w == all.x + 3000);
    float4 some = tex2D<float4>(plane, X, -1);
    REQUIRE(some.y == X + 1000 && some.w == X + 3000 && tex2DLod<float4>(plane, X, Y + 0.25f, Z).z == all.z);
    REQUIRE(tex3D<float2>(volume, X, Y, Z).y == X + 10 * Y + 100 * Z + 1000);
    REQUIRE(tex2DLayered<float>(layers, X, Y, Z) == X + 10 * Y + 100 * Z && tex1DLayered<float>(lines, X, Z) == X + 100 * Z);
    float4 around = tex2Dgather<float4>(plane, X % 4 + 1, 1, 1);
    REQUIRE(around.w == X % 4 + 1000 && around.z == around.w + 1 && around.x == around.w + 10 && around.y == around.w + 11);
}

TEST(dimensions)
{
    RUN(sample_points, 1, dim3(WIDTH, HEIGHT, DEPTH), make_texture(make_array(1, 0, 0)),
        make_texture(make_array(4, HEIGHT, 0, cudaArrayTextureGather)), make_texture(make_array(2, HEIGHT, DEPTH)),
        make_texture(make_array(1, HEIGHT, DEPTH, cudaArrayLayered)), make_texture(make_array(1, 0, DEPTH, cudaArrayLayered)));
}

__global__ void sample_edges(const cudaTextureObject_t *textures)
{
    float expected[] = {(float)X, (float)(WIDTH - 1 - X), 0};
    float beyond = Y < 2 ? 1 + (X + 0.5f) / WIDTH : -1 - X;
    REQUIRE(tex2D<float>(textures[Y], beyond, 0) == expected[Y]);
    REQUIRE(tex2D<float>(textures[3], X % 7 + 0.75f, 2) == X % 7 + 0.25f + 15);
    REQUIRE(texCubemap<float>(textures[4], 0.1f, -1, 0.6f) == 302 && texCubemap<float>(textures[4], 1, X / 100.0f + 0.1f, 0.9f) == 10);
}

TEST(addressing_and_filtering)
{
    cudaResourceDesc plane = make_array(1, HEIGHT, 0);
    cudaTextureObject_t *textures = managed<cudaTextureObject_t>(5);
    textures[0] = make_texture(plane, cudaAddressModeWrap), textures[1] = make_texture(plane, cudaAddressModeMirror);
    textures[2] = make_texture(plane, cudaAddressModeBorder);
    textures[3] = make_texture(plane, cudaAddressModeClamp, cudaFilterModeLinear);
    textures[4] = make_texture(make_array(1, 4, 6, cudaArrayCubemap, 4), cudaAddressModeWrap);
    RUN(sample_edges, 1, dim3(WIDTH, 3), textures);
}

__global__ void use_surfaces(cudaSurfaceObject_t plane, cudaSurfaceObject_t volume)
{
    REQUIRE(surf3Dread<float2>(volume, 8 * X, Y, 2).y == X + 10 * Y + 1200);
    surf2Dwrite(-surf2Dread<float>(plane, 4 * X, Y), plane, 4 * X, Y);
    surf2Dwrite(1.0f, plane, 4 * X, Y + 100, cudaBoundaryModeZero);
    __syncthreads();
    REQUIRE(surf2Dread<float>(plane, 400, Y, cudaBoundaryModeClamp) == -7 - 10 * Y);
    REQUIRE(surf2Dread<float>(plane, 400, Y, cudaBoundaryModeZero) == 0);
}

TEST(surfaces)
{
    cudaResourceDesc arrays[] = {make_array(1, HEIGHT, 0, cudaArraySurfaceLoadStore), make_array(2, HEIGHT, DEPTH, cudaArraySurfaceLoadStore)};
    cudaSurfaceObject_t surfaces[2];
    for (int i = 0; i < 2; i++)
        cudaCreateSurfaceObject(&surfaces[i], &arrays[i]);
    RUN(use_surfaces, 1, dim3(WIDTH, HEIGHT), surfaces[0], surfaces[1]);
}
