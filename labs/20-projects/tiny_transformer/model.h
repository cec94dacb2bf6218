// Given: the shape of a model, and the functions that run it.
#pragma once

#include <cstddef>

constexpr int most_layers = 16;
constexpr float norm_epsilon = 1e-5F;

// vocabulary, width and hidden are multiples of 4, and width is a multiple of heads.
struct Sizes {
    int vocabulary;  // The number of different tokens.
    int context;     // The most tokens in a text.
    int width;       // The floats in the row of one position.
    int heads;
    int hidden;  // The floats in a row in the middle of a feed-forward step.
    int layers;  // From 0 to most_layers.
};

struct Norm {
    const float* gain;  // width
    const float* bias;  // width
};

// Each matrix is row-major. The comments give its rows and columns.
struct Layer {
    Norm attention_norm;
    const float* query;       // width × width
    const float* key;         // width × width
    const float* value;       // width × width
    const float* projection;  // width × width
    Norm feed_forward_norm;
    const float* up;       // width × hidden
    const float* up_bias;  // hidden
    const float* down;     // hidden × width
};

struct Weights {
    const float* tokens;     // vocabulary × width
    const float* positions;  // context × width
    Layer layers[most_layers];
    Norm final_norm;
    const float* output;  // width × vocabulary
};

// All the weights lie in one array of this many floats, in the order above.
std::size_t count_weights(const Sizes& sizes);

// Finds each part of such an array. It reads nothing, so the array may be in device memory.
Weights locate_weights(const Sizes& sizes, const float* all);

// Yours, in transformer.cu.
struct Transformer;
Transformer* create_transformer(const Sizes& sizes, const float* all_weights);
void forward(Transformer* transformer, const int* tokens, int first, int count,
             float* probabilities);
void destroy_transformer(Transformer* transformer);

// Yours, from labs 15 and 19. Every array is in device memory.
void matmul(const float* a, const float* b, float* c, int m, int k, int n);
void layer_norm(const float* in, const float* gain, const float* bias, float* out, int rows,
                int columns, float epsilon);
void bias_gelu(const float* in, const float* bias, float* out, int rows, int columns);
void attention(const float* q, const float* k, const float* v, float* out, int queries, int keys,
               int heads, int head_size);
void softmax(const float* in, float* out, int rows, int columns);
