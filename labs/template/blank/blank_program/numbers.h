// Given. A file of the exercise's folder is given unless lab.toml lists it in `files`.
#pragma once

constexpr int most_numbers = 100'000;

// Returns how many there were, or -1 if the file cannot be read.
int read_numbers(const char* path, float* numbers);
void write_numbers(const char* path, const float* numbers, int count);
