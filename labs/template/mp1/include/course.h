// Reads and writes the course's files of numbers: a count, and then one number on each line.
#pragma once

#include <stdio.h>
#include <stdlib.h>

inline void stop(const char* problem, const char* name) {
    fprintf(stderr, "%s %s\n", problem, name);
    exit(1);
}

// The caller frees the result.
inline float* import_vector(const char* name, int* count) {
    FILE* file = fopen(name, "r");
    if (!file || fscanf(file, "%d", count) != 1) stop("Cannot read", name);
    float* values = (float*)malloc(*count * sizeof(float));
    for (int i = 0; i < *count; ++i) {
        if (fscanf(file, "%f", &values[i]) != 1) stop("There are too few numbers in", name);
    }
    fclose(file);
    return values;
}

inline void export_vector(const char* name, const float* values, int count) {
    FILE* file = fopen(name, "w");
    if (!file) stop("Cannot write", name);
    fprintf(file, "%d\n", count);
    for (int i = 0; i < count; ++i) fprintf(file, "%.7g\n", values[i]);
    fclose(file);
}
