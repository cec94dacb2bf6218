#include "numbers.h"

#include <cstdio>
#include <cstdlib>

int read_numbers(const char* path, float* numbers) {
    std::FILE* file = std::fopen(path, "r");
    if (file == nullptr) return -1;
    int count = 0;
    for (char word[64]; count < most_numbers && std::fscanf(file, "%63s", word) == 1;)
        numbers[count++] = std::strtof(word, nullptr);
    std::fclose(file);
    return count;
}

void write_numbers(const char* path, const float* numbers, int count) {
    std::FILE* file = std::fopen(path, "w");
    if (file == nullptr) {
        std::perror(path);
        std::exit(EXIT_FAILURE);
    }
    for (int i = 0; i < count; ++i) std::fprintf(file, "%.7g\n", numbers[i]);
    std::fclose(file);
}
