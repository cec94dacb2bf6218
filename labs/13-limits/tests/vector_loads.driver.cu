#include "vector_loads.cu"

#include <labkit_driver.cuh>

void amplify_part(float* recording, int first, int n, float gain) {
    amplify(recording + first, n, gain);
}

LABKIT_EXPORT(amplify_part, void(float*, int, int, float));
