// Given: reads a model, calls your forward once for each new character, and prints the text.
//
//     tiny_transformer WEIGHTS PROMPT COUNT [SEED [PROBABILITIES]]
//
// With no SEED, or with 0, it always takes the most likely character. PROBABILITIES names a file
// that gets every result of forward, as raw floats.
//
// A file of weights is little-endian. It holds the letters TINY, the format's version and the six
// Sizes as 32-bit integers, the character that each token stands for, and then the floats.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "model.h"

std::size_t count_weights(const Sizes& sizes) {
    const std::size_t width = sizes.width;
    const std::size_t hidden = sizes.hidden;
    const std::size_t layer = 4 * width + 4 * width * width + 2 * width * hidden + hidden;
    return (2 * sizes.vocabulary + sizes.context + 2) * width + sizes.layers * layer;
}

Weights locate_weights(const Sizes& sizes, const float* all) {
    const auto take = [&](int rows, int columns) {
        const float* part = all;
        all += std::ptrdiff_t{rows} * columns;
        return part;
    };
    const int width = sizes.width;
    Weights weights{};
    weights.tokens = take(sizes.vocabulary, width);
    weights.positions = take(sizes.context, width);
    for (int index = 0; index < sizes.layers; ++index) {
        Layer& layer = weights.layers[index];
        layer.attention_norm = {take(1, width), take(1, width)};
        layer.query = take(width, width);
        layer.key = take(width, width);
        layer.value = take(width, width);
        layer.projection = take(width, width);
        layer.feed_forward_norm = {take(1, width), take(1, width)};
        layer.up = take(width, sizes.hidden);
        layer.up_bias = take(1, sizes.hidden);
        layer.down = take(sizes.hidden, width);
    }
    weights.final_norm = {take(1, width), take(1, width)};
    weights.output = take(width, sizes.vocabulary);
    return weights;
}

namespace {

[[noreturn]] void stop(const char* subject, const std::string& problem) {
    std::fprintf(stderr, "%s: %s\n", subject, problem.c_str());
    std::exit(EXIT_FAILURE);
}

struct Model {
    Sizes sizes{};
    std::string alphabet;
    std::vector<float> weights;
};

// The limits are those of the kernels of labs 15 and 19.
bool are_usable(const Sizes& sizes) {
    const auto is_row = [](int size, int most) {
        return size >= 4 && size <= most && size % 4 == 0;
    };
    return is_row(sizes.vocabulary, 256) && is_row(sizes.width, 8192) &&
           is_row(sizes.hidden, 32768) && sizes.context >= 1 && sizes.context <= 4096 &&
           sizes.heads >= 1 && sizes.heads <= 64 && sizes.width % sizes.heads == 0 &&
           sizes.width / sizes.heads <= 128 && sizes.layers >= 0 && sizes.layers <= most_layers;
}

Model read_model(const char* path) {
    constexpr int known_format = 1;
    std::FILE* file = std::fopen(path, "rb");
    if (file == nullptr) stop(path, "it cannot be read");
    const auto read = [&](void* place, std::size_t bytes) {
        if (std::fread(place, bytes, 1, file) != 1) stop(path, "it ends too early");
    };
    char letters[4];
    read(letters, sizeof letters);
    if (std::memcmp(letters, "TINY", sizeof letters) != 0) stop(path, "it holds no weights");
    int format = 0;
    read(&format, sizeof format);
    if (format != known_format) {
        stop(path, "it has format " + std::to_string(format) + ", and this program reads format " +
                       std::to_string(known_format));
    }
    Model model;
    read(&model.sizes, sizeof model.sizes);
    if (!are_usable(model.sizes)) stop(path, "the model's sizes are not usable");
    model.alphabet.resize(model.sizes.vocabulary);
    read(model.alphabet.data(), model.alphabet.size());
    // Growing as it reads, so that damaged sizes cannot ask for more memory than the file fills.
    float four[4];
    while (model.weights.size() < count_weights(model.sizes)) {
        read(four, sizeof four);
        model.weights.insert(model.weights.end(), four, four + 4);
    }
    if (std::fgetc(file) != EOF) stop(path, "it is longer than its sizes say");
    std::fclose(file);
    return model;
}

std::vector<int> tokens_of(const std::string& prompt, const std::string& alphabet) {
    if (prompt.empty()) stop("PROMPT", "it needs at least one character");
    std::vector<int> tokens;
    for (const char letter : prompt) {
        const std::size_t token = alphabet.find(letter);
        if (token == std::string::npos) {
            stop("PROMPT",
                 "the model does not know its character " + std::to_string(tokens.size() + 1));
        }
        tokens.push_back(static_cast<int>(token));
    }
    return tokens;
}

int whole_number(const char* name, const char* text, int most) {
    char* end = nullptr;
    const long number = std::strtol(text, &end, 10);
    if (end == text || *end != '\0' || number < 0 || number > most)
        stop(name, "it must be a whole number from 0 to " + std::to_string(most));
    return static_cast<int>(number);
}

std::size_t most_likely(const std::vector<float>& probabilities) {
    std::size_t best = 0;
    for (std::size_t token = 1; token < probabilities.size(); ++token) {
        if (probabilities[token] > probabilities[best]) best = token;
    }
    return best;
}

// Draws by the squares of the probabilities, which is a temperature of 0.5. It spells better.
std::size_t drawn(const std::vector<float>& probabilities, std::uint64_t& state) {
    // A linear congruential generator gives every machine the same numbers.
    state = state * 6364136223846793005U + 1442695040888963407U;
    double total = 0;
    for (const double probability : probabilities) total += probability * probability;
    double rest = total * static_cast<double>(state >> 11) * 0x1p-53;
    for (std::size_t token = 0; token < probabilities.size(); ++token) {
        rest -= double{probabilities[token]} * probabilities[token];
        if (rest < 0) return token;
    }
    return most_likely(probabilities);
}

void write_floats(const char* path, const std::vector<float>& values) {
    std::FILE* file = std::fopen(path, "wb");
    if (file == nullptr ||
        std::fwrite(values.data(), sizeof(float), values.size(), file) != values.size() ||
        std::fclose(file) != 0)
        stop(path, "it cannot be written");
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 4 || argc > 6)
        stop("usage", "tiny_transformer WEIGHTS PROMPT COUNT [SEED [PROBABILITIES]]");
    const Model model = read_model(argv[1]);
    std::vector<int> tokens = tokens_of(argv[2], model.alphabet);
    const int room = model.sizes.context - static_cast<int>(tokens.size());
    if (room < 0)
        stop("PROMPT",
             "it can have " + std::to_string(model.sizes.context) + " characters at most");
    const int count = whole_number("COUNT", argv[3], room);
    const int seed = argc > 4 ? whole_number("SEED", argv[4], INT32_MAX) : 0;

    Transformer* transformer = create_transformer(model.sizes, model.weights.data());
    std::fputs(argv[2], stdout);
    std::vector<float> history;
    std::uint64_t random_state = seed;
    for (int step = 0, first = 0; step < count; ++step) {
        const int length = static_cast<int>(tokens.size());
        std::vector<float> probabilities(model.alphabet.size());
        forward(transformer, &tokens[first], first, length - first, probabilities.data());
        first = length;
        const std::size_t next =
            seed == 0 ? most_likely(probabilities) : drawn(probabilities, random_state);
        tokens.push_back(static_cast<int>(next));
        history.insert(history.end(), probabilities.begin(), probabilities.end());
        std::putchar(model.alphabet[next]);
        std::fflush(stdout);
    }
    std::putchar('\n');
    destroy_transformer(transformer);
    if (argc > 5) write_floats(argv[5], history);
}
