// </script><script>document.title = "taken"</script> <!-- <script> {title} &amp;
#include <cassert>
#include <cstdio>

__global__ void speak(int* seen) {
    const char* tag = "</script><b id='bold'>\xff";
    seen[threadIdx.x] = *tag;  // <img src="missing.png" onerror="document.title = 'taken'">
    if (threadIdx.x == 0) printf("</pre></script><b id=\"bold\">%d</b> \xff\n", 7);
}

__global__ void object() {
    assert(!"</script><i id='slanted'>");
}

int main(int argc, char** argv) {
    int* seen;
    cudaMalloc(&seen, 4 * sizeof(int));
    speak<<<1, 4>>>(seen);
    cudaDeviceSynchronize();
    object<<<1, 1>>>();
    cudaDeviceSynchronize();
    puts(argv[argc - 1]);
}
