// The decoder of a small transformer, generating a few tokens: ten launches for each layer and token.
// The weights are made up, since only the work matters.
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int WIDTH = 512, HIDDEN = 2048, HEADS = 8, HEAD = WIDTH / HEADS;
constexpr int LAYERS = 8, PROMPT = 100, TOKENS = 2, CONTEXT = 128;
constexpr int WARP = 32, THREADS = 256, WARPS = THREADS / WARP;

__device__ float warp_sum(float value)
{
    for (int distance = WARP / 2; distance; distance /= 2)
        value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

__global__ void rms_norm(const float *x, const float *gain, float *out)
{
    __shared__ float sums[WIDTH / WARP];
    const float own = x[threadIdx.x], sum = warp_sum(own * own);
    if (threadIdx.x % WARP == 0)
        sums[threadIdx.x / WARP] = sum;
    __syncthreads();
    const float total = warp_sum(threadIdx.x % WARP < WIDTH / WARP ? sums[threadIdx.x % WARP] : 0);
    out[threadIdx.x] = own * gain[threadIdx.x] * rsqrtf(total / WIDTH + 1e-5f);
}

enum Ending { STORE, ADD, GELU };

// One warp for each row.
template <Ending ending> __global__ void project(const float *weights, const float *x, float *out, int columns)
{
    const int row = blockIdx.x * WARPS + threadIdx.x / WARP;
    float sum = 0;
    for (int column = threadIdx.x % WARP; column < columns; column += WARP)
        sum += weights[row * columns + column] * x[column];
    sum = warp_sum(sum);
    if (threadIdx.x % WARP == 0)
        out[row] = ending == ADD ? out[row] + sum : ending == GELU ? sum / (1 + __expf(-1.702f * sum)) : sum;
}

// Turns each pair of the query and the key by the token's place, and appends the key and the value to their caches.
__global__ void rotate_and_append(float *qkv, float *keys, float *values, int place)
{
    const int i = 2 * threadIdx.x;
    const float angle = place * __expf(-9.21f * (i % HEAD) / HEAD), c = __cosf(angle), s = __sinf(angle);
    const float q0 = qkv[i], q1 = qkv[i + 1], k0 = qkv[WIDTH + i], k1 = qkv[WIDTH + i + 1];
    qkv[i] = c * q0 - s * q1, qkv[i + 1] = s * q0 + c * q1;
    keys[place * WIDTH + i] = c * k0 - s * k1, keys[place * WIDTH + i + 1] = s * k0 + c * k1;
    values[place * WIDTH + i] = qkv[2 * WIDTH + i], values[place * WIDTH + i + 1] = qkv[2 * WIDTH + i + 1];
}

// A block for each earlier token, and a warp for each head.
__global__ void score(const float *query, const float *keys, float *scores)
{
    const int head = threadIdx.x / WARP;
    float sum = 0;
    for (int i = head * HEAD + threadIdx.x % WARP; i < (head + 1) * HEAD; i += WARP)
        sum += query[i] * keys[blockIdx.x * WIDTH + i];
    sum = warp_sum(sum);
    if (threadIdx.x % WARP == 0)
        scores[head * CONTEXT + blockIdx.x] = sum * rsqrtf(HEAD);
}

__global__ void softmax(float *scores, int length)
{
    float *own = scores + blockIdx.x * CONTEXT, most = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < length; i += WARP)
        most = fmaxf(most, own[i]);
    for (int distance = WARP / 2; distance; distance /= 2)
        most = fmaxf(most, __shfl_xor_sync(~0u, most, distance));
    for (int i = threadIdx.x; i < length; i += WARP)
        sum += own[i] = __expf(own[i] - most);
    sum = warp_sum(sum);
    for (int i = threadIdx.x; i < length; i += WARP)
        own[i] /= sum;
}

__global__ void attend(const float *scores, const float *values, float *out, int length)
{
    const int i = blockIdx.x * HEAD + threadIdx.x;
    float sum = 0;
    for (int token = 0; token < length; token++)
        sum += scores[blockIdx.x * CONTEXT + token] * values[token * WIDTH + i];
    out[i] = sum;
}

static float *made_up(int count, float size)
{
    static unsigned state = 1;
    std::vector<float> numbers(count);
    for (float &number : numbers)
        number = size * ((state = state * 1664525 + 1013904223) / 2147483648.0f - 1);
    float *copy;
    cudaMalloc(&copy, count * sizeof(float));
    cudaMemcpy(copy, numbers.data(), count * sizeof(float), cudaMemcpyHostToDevice);
    return copy;
}

struct Layer {
    float *attention_gain = made_up(WIDTH, 1), *feed_gain = made_up(WIDTH, 1);
    float *to_qkv = made_up(3 * WIDTH * WIDTH, 0.05f), *from_heads = made_up(WIDTH * WIDTH, 0.05f);
    float *up = made_up(HIDDEN * WIDTH, 0.05f), *down = made_up(WIDTH * HIDDEN, 0.02f);
    float *keys = made_up(CONTEXT * WIDTH, 1), *values = made_up(CONTEXT * WIDTH, 1);
};

int main()
{
    const std::vector<Layer> layers(LAYERS);
    float *x = made_up(WIDTH, 1), *normed = made_up(WIDTH, 0), *qkv = made_up(3 * WIDTH, 0);
    float *scores = made_up(HEADS * CONTEXT, 0), *heads = made_up(WIDTH, 0), *hidden = made_up(HIDDEN, 0);
    for (int place = PROMPT; place < PROMPT + TOKENS; place++) {
        for (const Layer &layer : layers) {
            rms_norm<<<1, WIDTH>>>(x, layer.attention_gain, normed);
            project<STORE><<<3 * WIDTH / WARPS, THREADS>>>(layer.to_qkv, normed, qkv, WIDTH);
            rotate_and_append<<<1, WIDTH / 2>>>(qkv, layer.keys, layer.values, place);
            score<<<place + 1, HEADS * WARP>>>(qkv, layer.keys, scores);
            softmax<<<HEADS, WARP>>>(scores, place + 1);
            attend<<<HEADS, HEAD>>>(scores, layer.values, heads, place + 1);
            project<ADD><<<WIDTH / WARPS, THREADS>>>(layer.from_heads, heads, x, WIDTH);
            rms_norm<<<1, WIDTH>>>(x, layer.feed_gain, normed);
            project<GELU><<<HIDDEN / WARPS, THREADS>>>(layer.up, normed, hidden, WIDTH);
            project<ADD><<<WIDTH / WARPS, THREADS>>>(layer.down, hidden, x, HIDDEN);
        }
    }
    float first;
    cudaMemcpy(&first, x, sizeof first, cudaMemcpyDeviceToHost);
    printf("x[0] = %g\n", first);
    return !std::isfinite(first);
}
