#include <cudalab/check.hpp>

#include "model.h"

namespace {

constexpr int threads = 64;

template <typename T>
class DeviceBuffer {
public:
    explicit DeviceBuffer(size_t n) { CUDA_CHECK(cudaMalloc(&values_, n * sizeof(T))); }
    DeviceBuffer(const DeviceBuffer&) = delete;
    DeviceBuffer& operator=(const DeviceBuffer&) = delete;
    ~DeviceBuffer() { CUDA_CHECK_NOTHROW(cudaFree(values_)); }
    operator T*() const { return values_; }

private:
    T* values_ = nullptr;
};

// A block for each new token. `positions` starts at the row of the first of them.
__global__ void embed(const int* text, const float* tokens, const float* positions, float* x,
                      int width) {
    const float* of_token = tokens + text[blockIdx.x] * width;
    for (int i = threadIdx.x; i < width; i += threads) {
        x[blockIdx.x * width + i] = of_token[i] + positions[blockIdx.x * width + i];
    }
}

__global__ void add_rows(float* x, const float* change, int width) {
    for (int i = threadIdx.x; i < width; i += threads) {
        x[blockIdx.x * width + i] += change[blockIdx.x * width + i];
    }
}

// A thread for each column, so a warp reads neighbouring weights. Each weight is used only once,
// so a tile in shared memory would save nothing.
__global__ void row_times_matrix(const float* row, const float* matrix, float* out, int k, int n) {
    int column = blockIdx.x * threads + threadIdx.x;
    if (column >= n) return;
    float sum = 0.0f;
    for (int i = 0; i < k; ++i) sum += row[i] * matrix[i * n + column];
    out[column] = sum;
}

// For a single row, matmul would fill the rest of its tile with zeros, and multiply those too.
void multiply(const float* a, const float* b, float* c, int m, int k, int n) {
    if (m > 1) return matmul(a, b, c, m, k, n);
    CUDA_CHECK_LAUNCH(row_times_matrix<<<(n + threads - 1) / threads, threads>>>(a, b, c, k, n));
}

}  // namespace

// Everything is allocated once, for the longest text, because cudaMalloc and cudaFree are slow.
struct Transformer {
    Sizes sizes;
    DeviceBuffer<float> all_weights{count_weights(sizes)};
    Weights weights = locate_weights(sizes, all_weights);

    // The cache: for each layer, a row for each position.
    DeviceBuffer<float> keys = rows_of(sizes.layers * sizes.width);
    DeviceBuffer<float> values = rows_of(sizes.layers * sizes.width);

    // These hold only the new tokens' rows. All the layers use them in turn.
    DeviceBuffer<int> text{size_t(sizes.context)};
    DeviceBuffer<float> x = rows_of(sizes.width);
    DeviceBuffer<float> normed = rows_of(sizes.width);
    DeviceBuffer<float> queries = rows_of(sizes.width);
    DeviceBuffer<float> attended = rows_of(sizes.width);
    DeviceBuffer<float> change = rows_of(sizes.width);
    DeviceBuffer<float> hidden = rows_of(sizes.hidden);
    DeviceBuffer<float> activated = rows_of(sizes.hidden);
    DeviceBuffer<float> scores{size_t(sizes.vocabulary)};
    DeviceBuffer<float> probabilities{size_t(sizes.vocabulary)};

    DeviceBuffer<float> rows_of(size_t columns) const {
        return DeviceBuffer<float>(sizes.context * columns);
    }

    void normalise(const float* in, const Norm& norm, int rows) {
        layer_norm(in, norm.gain, norm.bias, normed, rows, sizes.width, norm_epsilon);
    }

    void attend(int index, int first, int count) {
        const Layer& layer = weights.layers[index];
        int width = sizes.width;
        float* k = keys + index * sizes.context * width;
        float* v = values + index * sizes.context * width;
        normalise(x, layer.attention_norm, count);
        multiply(normed, layer.query, queries, count, width, width);
        // The products go straight into the cache, after the rows of the earlier positions.
        multiply(normed, layer.key, k + first * width, count, width, width);
        multiply(normed, layer.value, v + first * width, count, width, width);
        attention(queries, k, v, attended, count, first + count, sizes.heads, width / sizes.heads);
        multiply(attended, layer.projection, change, count, width, width);
        CUDA_CHECK_LAUNCH(add_rows<<<count, threads>>>(x, change, width));
    }

    void feed_forward(const Layer& layer, int count) {
        normalise(x, layer.feed_forward_norm, count);
        multiply(normed, layer.up, hidden, count, sizes.width, sizes.hidden);
        bias_gelu(hidden, layer.up_bias, activated, count, sizes.hidden);
        multiply(activated, layer.down, change, count, sizes.hidden, sizes.width);
        CUDA_CHECK_LAUNCH(add_rows<<<count, threads>>>(x, change, sizes.width));
    }
};

Transformer* create_transformer(const Sizes& sizes, const float* all_weights) {
    auto* transformer = new Transformer{sizes};
    CUDA_CHECK(cudaMemcpy(transformer->all_weights, all_weights,
                          count_weights(sizes) * sizeof(float), cudaMemcpyHostToDevice));
    return transformer;
}

// All the work is in the default stream, so it runs in order, and only the last copy waits for it.
void forward(Transformer* transformer, const int* tokens, int first, int count,
             float* probabilities) {
    Transformer& t = *transformer;
    int width = t.sizes.width;
    CUDA_CHECK(cudaMemcpy(t.text, tokens, count * sizeof(int), cudaMemcpyHostToDevice));
    CUDA_CHECK_LAUNCH(embed<<<count, threads>>>(t.text, t.weights.tokens,
                                                t.weights.positions + first * width, t.x, width));
    for (int index = 0; index < t.sizes.layers; ++index) {
        t.attend(index, first, count);
        t.feed_forward(t.weights.layers[index], count);
    }
    // The other rows would predict tokens that are already known.
    t.normalise(t.x + (count - 1) * width, t.weights.final_norm, 1);
    multiply(t.normed, t.weights.output, t.scores, 1, width, t.sizes.vocabulary);
    softmax(t.scores, t.probabilities, 1, t.sizes.vocabulary);
    CUDA_CHECK(cudaMemcpy(probabilities, t.probabilities, t.sizes.vocabulary * sizeof(float),
                          cudaMemcpyDeviceToHost));
}

void destroy_transformer(Transformer* transformer) {
    delete transformer;
}
