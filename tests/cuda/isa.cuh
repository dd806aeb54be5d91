/* Checks for the isa_*.cu programs, which test the interpreter's instructions against the host's arithmetic. */
#include <cfenv>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <initializer_list>
#include <type_traits>

/* Not every check reads all its inputs, and not every architecture has every check. */
#pragma nv_diag_suppress 174, 177, 550

#define ARCH __CUDA_ARCH_LIST__ /* 800 for sm_80, in host code too */

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef long long s64;

static int failures;

#define EXPECT(condition)                                                  \
    do {                                                                   \
        if (!(condition) && failures++ < 40)                               \
            printf("%s:%d: %s is false\n", __FILE__, __LINE__, #condition); \
    } while (0)

/* Tests add themselves to a list, which main runs. */
static void (*tests[400])();
static int test_count;
#define TEST(name)                                                        \
    static void test_##name();                                            \
    static bool listed_##name = (tests[test_count++] = test_##name, true); \
    static void test_##name()

int main()
{
    for (int i = 0; i < test_count; i++)
        tests[i]();
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    printf("%d tests, %d failures\n", test_count, failures);
    return failures != 0;
}

template <class To, class From> __host__ __device__ To as(From from)
{
    To to{};
    memcpy(&to, &from, sizeof from < sizeof to ? sizeof from : sizeof to);
    return to;
}

/* Zeroed memory that both sides reach. */
template <class T> T *managed(size_t count)
{
    T *items;
    cudaMallocManaged(&items, count * sizeof(T));
    memset((void *)items, 0, count * sizeof(T));
    return items;
}

static u64 random_bits()
{
    static u64 state = 88172645463325252;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

template <class T> T one_of(std::initializer_list<T> values)
{
    return values.begin()[random_bits() % values.size()];
}

/* Edge cases, ordinary values and random bits, in about equal shares. */
template <class T> T sample()
{
    u64 kind = random_bits() % 4;
    if (kind == 0)
        return as<T>(random_bits());
    if (std::is_integral<T>::value && kind == 1)
        return (T)one_of<u64>({0, 1, ~0ull, 31, 32, 33, 63, 64, 0x7fff, 0x8000, 0x7c00, 0xfc00, 0x7fffffff, 0x80000000,
                               0xffffffff, 1ull << 32, 1ull << 63, ~0ull >> 1});
    if (std::is_integral<T>::value)
        return (T)((s64)random_bits() >> random_bits() % 64);
    if (kind == 1)
        return (T)one_of<double>({0, -0.0, 1, -1, 0.5, 1.5, -2.5, INFINITY, -INFINITY, NAN, 1e-40, -1e-44, 3e38, 65520,
                                  2147483648.0, 4294967296.0, 9223372036854775808.0, 1e-310, 1e308, 6e-8});
    return (T)ldexp((double)(s64)random_bits(), kind == 2 ? -61 : (int)(random_bits() % 50) - 88);
}

template <class R> bool agree(R got, R want, double ulps)
{
    if (!std::is_floating_point<R>::value || (got != got) != (want != want))
        return got == want;
    if (got != got || as<u64>(got) == as<u64>(want))
        return true;
    double unit = fmax(fabs((double)want) * (sizeof(R) == 4 ? 0x1p-23 : 0x1p-52), sizeof(R) == 4 ? 0x1p-149 : 0x1p-1074);
    return ulps && fabs((double)got - (double)want) <= ulps * unit;
}

enum { SAMPLES = 1024 };

template <class T, class R> void compare(const char *name, void (*kernel)(const T *, R *), R (*host)(T, T, T), double ulps)
{
    T *in = managed<T>(3 * SAMPLES);
    R *out = managed<R>(SAMPLES);
    for (int i = 0; i < 3 * SAMPLES; i++)
        in[i] = sample<T>();
    kernel<<<SAMPLES / 128, 128>>>(in, out);
    cudaDeviceSynchronize();
    for (int i = 0; i < SAMPLES; i++) {
        const T *x = in + 3 * i;
        R want = host(x[0], x[1], x[2]);
        fesetround(FE_TONEAREST);
        if (agree(out[i], want, ulps))
            continue;
        printf("%s(%#llx, %#llx, %#llx) is %#llx, not %#llx\n", name, as<u64>(x[0]), as<u64>(x[1]), as<u64>(x[2]),
               as<u64>(out[i]), as<u64>(want));
        failures++;
        break;
    }
    cudaFree(in), cudaFree(out);
}

/* Two expressions of a, b and c, which have type T, give the same R to within some units in the last place. */
#define NEAR(name, T, R, ulps, on_device, on_host)                    \
    extern "C" __global__ void check_##name(const T *in, R *out)      \
    {                                                                 \
        u32 i = blockIdx.x * blockDim.x + threadIdx.x;                \
        T a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];        \
        (void)a, (void)b, (void)c;                                    \
        out[i] = (on_device);                                         \
    }                                                                 \
    TEST(name)                                                        \
    {                                                                 \
        compare<T, R>(#name, check_##name, [](T a, T b, T c) -> R { return (on_host); }, ulps); \
    }
#define EXACT(name, T, R, on_device, on_host) NEAR(name, T, R, 0, on_device, on_host)
#define SAME(name, T, R, ...) NEAR(name, T, R, 0, (__VA_ARGS__), (__VA_ARGS__))

/* A PTX instruction on 32-bit registers as an expression: %0 is its result, and %1 to %3 are a, b and c. */
#define PTX(text)                                                                             \
    [=] {                                                                                     \
        u32 d;                                                                                \
        asm(text : "=r"(d) : "r"(as<u32>(a)), "r"(as<u32>(b)), "r"(as<u32>(c)));              \
        return d;                                                                             \
    }()

/* In a kernel, REQUIRE records the line of a condition that is false, and RUN reports it. */
__device__ int failed_line;
#define REQUIRE(...) ((__VA_ARGS__) ? 0 : failed_line = __LINE__)
static inline void finish(const char *name)
{
    int line = 0, none = 0;
    EXPECT(cudaDeviceSynchronize() == cudaSuccess);
    cudaMemcpyFromSymbol(&line, failed_line, sizeof line);
    cudaMemcpyToSymbol(failed_line, &none, sizeof none);
    if (line)
        printf("%s fails at line %d\n", name, line), failures++;
}
#define RUN(kernel, grid, block, ...) (kernel<<<grid, block>>>(__VA_ARGS__), finish(#kernel))

/* A kernel that checks itself. Its argument `zero` keeps the compiler from knowing values. */
#define KERNEL_TEST(name, grid, block)       \
    extern "C" __global__ void name(int zero); \
    TEST(name)                               \
    {                                        \
        RUN(name, grid, block, 0);           \
    }                                        \
    extern "C" __global__ void name(int zero)
