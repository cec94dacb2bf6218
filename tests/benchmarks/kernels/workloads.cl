// The kernels of workloads.cu, for Oclgrind.
#define TILE 16

kernel void add(global const float* left, global const float* right, global float* sums,
                int count) {
    int index = get_global_id(0);
    if (index < count) sums[index] = left[index] + right[index];
}

kernel void multiply(global const float* left, global const float* right, global float* product,
                     int width) {
    local float left_tile[TILE][TILE];
    local float right_tile[TILE][TILE];
    int across = get_local_id(0);
    int down = get_local_id(1);
    int column = get_global_id(0);
    int row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < width; start += TILE) {
        left_tile[down][across] = left[row * width + start + across];
        right_tile[down][across] = right[(start + down) * width + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int step = 0; step < TILE; ++step)
            sum += left_tile[down][step] * right_tile[step][across];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    product[row * width + column] = sum;
}

kernel void histogram(global const uchar* values, global uint* bins, int count) {
    int index = get_global_id(0);
    if (index < count) atomic_add(&bins[values[index]], 1U);
}
