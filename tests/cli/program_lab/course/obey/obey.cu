// Does what each pair of arguments says, in order.
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

__global__ void count(int* data) {
    data[threadIdx.x] = threadIdx.x;
}

void count_on_device(int threads) {
    int* data = nullptr;
    int host[4] = {};
    cudaMalloc(&data, sizeof host);
    cudaMemcpy(data, host, sizeof host, cudaMemcpyHostToDevice);
    count<<<1, threads>>>(data);
    cudaMemcpy(host, data, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(data);
    FILE* file = fopen("counts", "wb");
    fwrite(host, sizeof host, 1, file);
    fclose(file);
}

void show(FILE* file) {
    for (int letter = 0; file != nullptr && (letter = fgetc(file)) != EOF;) putchar(letter);
}

int main(int argc, char** argv) {
    for (int at = 1; at + 1 < argc; at += 2) {
        const auto is = [&](const char* order) { return strcmp(argv[at], order) == 0; };
        const char* word = argv[at + 1];
        if (is("print")) puts(word);
        if (is("complain")) fputs(word, stderr);
        if (is("show")) show(*word == '-' ? stdin : fopen(word, "r"));
        if (is("write")) fputs("never closed\n", fopen(word, "w"));
        if (is("folder")) mkdir(word, 0777);
        if (is("count")) count_on_device(atoi(word));
        if (is("abort")) abort();
        if (is("vanish")) _exit(0);
        if (is("return")) return atoi(word);
    }
}
