// Memory that a constructor allocates is named after its object. A function's keeps its own name.
template <typename T>
struct Owner {
    explicit Owner(int bytes) { cudaMalloc(&data, bytes); }
    ~Owner() { cudaFree(data); }
    T* data;
};

int* allocate(int bytes) {
    int* fresh;
    cudaMalloc(&fresh, bytes);
    return fresh;
}

int* pass_on(int bytes) {
    return allocate(bytes);
}

int main() {
    Owner<int> small(sizeof(int));
    const Owner<unsigned char> large{64};
    using Pointer = int*;
    Pointer direct(allocate(4));
    Pointer indirect = pass_on(4);

    cudaMemset(small.data, 0, 8);   // error copy-size: its destination, small.data, has
    cudaMemset(large.data, 0, 80);  // error copy-size: its destination, large.data, has
    cudaMemset(direct, 0, 8);       // error copy-size: its destination, fresh, has
    cudaMemset(indirect, 0, 8);     // error copy-size: its destination, fresh, has
    cudaFree(direct);
    cudaFree(indirect);
}
