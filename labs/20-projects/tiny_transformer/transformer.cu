// Run a language model. model.h has the types, and main.cpp calls the three functions below. First
// copy your answers from labs 15 and 19 over the five other .cu files in this folder.
//
// x has a row of `width` floats for each new token. "·" is a matrix product, and each norm is
// layer_norm with norm_epsilon.
//
//     x = tokens[the token] + positions[its position in the whole text]
//     for each layer:
//         h = attention_norm(x)
//         add the rows of h · key and of h · value to this layer's cache
//         x = x + attention(h · query, all the cached keys, all the cached values) · projection
//         h = feed_forward_norm(x)
//         x = x + bias_gelu(h · up, up_bias) · down
//     probabilities = softmax(final_norm(the last row of x) · output)
//
// - Kernels do the arithmetic. Upload the weights once, and download only the probabilities.
// - Each probability must be within 0.0001 + 0.001 * (the exact one) of the exact one.
// - For a single token, the budgets are 8 floating-point operations for each weight, and 3
//   coalesced passes over the weights. Your matmul is too wasteful for one row, so write a kernel
//   for that case.
#include <cudalab/check.hpp>

#include "model.h"

struct Transformer {
    // TODO: what must last from one call of forward to the next.
};

// all_weights is in host memory, and has count_weights(sizes) floats.
Transformer* create_transformer(const Sizes& sizes, const float* all_weights) {
    // TODO: allocate, and upload.
    return new Transformer;
}

// Takes the text's next `count` tokens, at positions first to first + count - 1, which are all
// below sizes.context. Gives each token's probability of coming after them. Both arrays are in host
// memory. The first call brings the whole prompt, and each later call brings one token.
void forward(Transformer* transformer, const int* tokens, int first, int count,
             float* probabilities) {
    // TODO: run the model.
}

void destroy_transformer(Transformer* transformer) {
    // TODO: free what you allocated.
    delete transformer;
}
