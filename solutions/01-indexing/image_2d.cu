__global__ void invert(unsigned char* pixels, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    // Each coordinate needs its own test. A thread past the right edge has a flat index inside
    // the array, but it belongs to a pixel of the next row, which has a thread already.
    if (x < width && y < height) {
        // Row y starts after y whole rows, and a row is as long as the image is wide.
        int i = y * width + x;
        pixels[i] = 255 - pixels[i];
    }
}
