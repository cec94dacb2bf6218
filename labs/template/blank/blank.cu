// State the whole task here: out[i] becomes twice in[i], for every i below n.
// There is a thread for each element, and there may be some to spare.

__global__ void twice(const int* in, int* out, int n) {
    // TODO: say what the learner should add.
}
