// A grey image is stored row by row, one byte for each pixel: 0 is black and 255 is white.
// The tests launch a 2D grid of 2D blocks that covers the image, with threads to spare.

__global__ void invert(unsigned char* pixels, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    // TODO: find y too. If (x, y) is in the image, replace that pixel with 255 minus its value.
}
