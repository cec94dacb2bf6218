// Thread i wants slot number wanted[i]. Several may want the same one, and exactly one of them
// must get it. A slot holds its owner's index, or FREE.
//
// The slots do get owners here, yet no thread ever believes that it won.

constexpr int FREE = -1;

__global__ void claim_slots(const int* wanted, int n, int* owners, int* won) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        int result = atomicCAS(&owners[wanted[i]], FREE, i);
        // TODO: work out from the result whether this thread got the slot.
        if (result == i) {
            won[i] = 1;
        } else {
            won[i] = 0;
        }
    }
}
