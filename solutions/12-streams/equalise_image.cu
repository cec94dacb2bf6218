#include <cstdio>
#include <cudalab/check.hpp>

constexpr int LEVELS = 256;

// A foggy picture sends every thread to the same few bins, so each block counts in private first.
__global__ void count_levels(const unsigned char* pixels, int n, int* bins) {
    __shared__ int block_bins[LEVELS];
    for (int level = threadIdx.x; level < LEVELS; level += blockDim.x) {
        block_bins[level] = 0;
    }
    __syncthreads();

    size_t stride = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        atomicAdd(&block_bins[pixels[i]], 1);
    }
    __syncthreads();

    for (int level = threadIdx.x; level < LEVELS; level += blockDim.x) {
        if (block_bins[level] != 0) atomicAdd(&bins[level], block_bins[level]);
    }
}

__global__ void make_table(const int* bins, unsigned char* table) {
    __shared__ int sums[LEVELS];
    __shared__ int darkest, total;
    int level = threadIdx.x;
    int own = bins[level];

    // The scan of lab 10, keeping the thread's own bin in its sum.
    int up_to = own;
    for (int distance = 1; distance < LEVELS; distance *= 2) {
        sums[level] = up_to;
        __syncthreads();
        if (level >= distance) up_to += sums[level - distance];
        __syncthreads();
    }

    // Exactly one level has pixels, and none below it.
    if (own != 0 && own == up_to) darkest = own;
    if (level == LEVELS - 1) total = up_to;
    __syncthreads();

    if (total == darkest) {
        // A GPU does not stop at a division by zero. It gives a meaningless number.
        table[level] = level;
    } else {
        // As an int, the product would overflow at 8.4 million pixels.
        table[level] = 255LL * max(up_to - darkest, 0) / (total - darkest);
    }
}

__global__ void apply_table(unsigned char* pixels, int n, const unsigned char* table) {
    size_t stride = gridDim.x * blockDim.x;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
        pixels[i] = table[pixels[i]];
    }
}

// As much of lab 06's owner as is needed here.
template <typename T>
class DeviceBuffer {
public:
    explicit DeviceBuffer(size_t size) { CUDA_CHECK(cudaMalloc(&data_, size * sizeof(T))); }
    ~DeviceBuffer() { CUDA_CHECK_NOTHROW(cudaFree(data_)); }
    DeviceBuffer(const DeviceBuffer&) = delete;
    DeviceBuffer& operator=(const DeviceBuffer&) = delete;

    T* data() const { return data_; }

private:
    T* data_ = nullptr;
};

void equalise_image(const unsigned char* input, unsigned char* output, int n, cudaStream_t stream) {
    // Whichever check throws, these are freed.
    DeviceBuffer<unsigned char> pixels(n);
    DeviceBuffer<int> bins(LEVELS);
    DeviceBuffer<unsigned char> table(LEVELS);
    // Every block ends by merging its bins, so more blocks than fill the GPU would only add work.
    int blocks = min((n + 255) / 256, 1024);

    // Each step needs all of the one before. Sharing a stream gives exactly that.
    CUDA_CHECK(cudaMemcpyAsync(pixels.data(), input, n, cudaMemcpyHostToDevice, stream));
    CUDA_CHECK(cudaMemsetAsync(bins.data(), 0, LEVELS * sizeof(int), stream));
    CUDA_CHECK_LAUNCH(count_levels<<<blocks, 256, 0, stream>>>(pixels.data(), n, bins.data()));
    CUDA_CHECK_LAUNCH(make_table<<<1, LEVELS, 0, stream>>>(bins.data(), table.data()));
    CUDA_CHECK_LAUNCH(apply_table<<<blocks, 256, 0, stream>>>(pixels.data(), n, table.data()));
    CUDA_CHECK(cudaMemcpyAsync(output, pixels.data(), n, cudaMemcpyDeviceToHost, stream));

    // This is also where a fault in any of the kernels is reported.
    CUDA_CHECK(cudaStreamSynchronize(stream));
}

// ---- The rest is finished. It draws a foggy landscape, and saves it before and after. ----

constexpr int WIDTH = 400;
constexpr int HEIGHT = 240;

// Everything in the scene lies between levels 108 and 136.
unsigned char scene_at(int x, int y) {
    float level = hypotf(x - 300, y - 55) < 24 ? 135 : 127 + y / 30.0f;
    for (int hill : {1, 2, 3, 4}) {
        float ridge = 60 + 32 * hill + 20 * sinf(x * hill / 70.0f + 2 * hill) + 3 * sinf(x / 6.0f);
        if (y > ridge) level = 127 - 4.5f * hill + (y - ridge) / 14;
    }
    return level + (x * 7 + y * 13) % 5 / 5.0f;
}

// A BMP file is a header, and then three bytes of colour for each pixel. WIDTH must be a multiple
// of 4, and a negative height means that the top row comes first.
bool save_picture(const char* name, const unsigned char* pixels) {
    int header[13] = {54 + 3 * WIDTH * HEIGHT, 0, 54, 40, WIDTH, -HEIGHT, 24 << 16 | 1};
    FILE* file = fopen(name, "wb");
    if (file == nullptr) return false;
    fputs("BM", file);
    fwrite(header, sizeof(header), 1, file);
    for (const unsigned char* pixel = pixels; pixel != pixels + WIDTH * HEIGHT; ++pixel) {
        fprintf(file, "%c%c%c", *pixel, *pixel, *pixel);
    }
    return (ferror(file) | fclose(file)) == 0;
}

int main() {
    int n = WIDTH * HEIGHT;
    unsigned char* before = nullptr;
    CUDA_CHECK(cudaMallocHost(&before, 2 * n));
    unsigned char* after = before + n;
    for (unsigned char* pixel = before; pixel != after; ++pixel) {
        *pixel = scene_at((pixel - before) % WIDTH, (pixel - before) / WIDTH);
    }
    memcpy(after, before, n);

    cudaStream_t stream;
    CUDA_CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    equalise_image(before, after, n, stream);
    CUDA_CHECK(cudaStreamDestroy(stream));

    bool saved = save_picture("before.bmp", before) && save_picture("after.bmp", after);
    if (saved) puts("Saved before.bmp and after.bmp.");
    if (!saved) perror("Could not save before.bmp and after.bmp");
    CUDA_CHECK(cudaFreeHost(before));
    return saved ? 0 : 1;
}
