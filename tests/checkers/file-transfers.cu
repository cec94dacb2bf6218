// System calls on memory whose pages queued work is using: they work, and they count as accesses.
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <fstream>

extern "C" ssize_t __read_chk(int, void*, size_t, size_t);
extern "C" size_t __fread_chk(void*, size_t, size_t, size_t, FILE*);

constexpr int half = 10000;

__global__ void set(char* out) {
    *out = 1;
}

void use_every_way(char* bytes) {
    FILE* file = tmpfile();
    setvbuf(file, nullptr, _IONBF, 0);
    const int number = fileno(file);
    iovec pieces[] = {{bytes, 1}, {bytes + 1, half - 1}};
    assert(write(number, bytes, half) == half && pwrite(number, bytes, half, 0) == half);
    assert(writev(number, pieces, 2) == half && fwrite(bytes, half, 1, file) == 1);
    assert(fwrite_unlocked(bytes, 1, half, file) == half && ftruncate(number, 9 * half) == 0);
    rewind(file);
    assert(read(number, bytes, half) == half && pread(number, bytes, half, 0) == half);
    assert(readv(number, pieces, 2) == half && fread(bytes, 4, half / 4, file) == half / 4);
    assert(fread_unlocked(bytes, 1, half, file) == half);
    assert(__read_chk(number, bytes, half, half) == half);
    assert(__fread_chk(bytes, half, 2, half / 2, file) == half / 2);

    int ends[2];
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    msghdr message{nullptr, 0, pieces, 2};
    assert(send(ends[0], bytes, half, 0) == half && recvmsg(ends[1], &message, 0) == half);
    // Only the bytes that arrive are written.
    assert(sendmsg(ends[0], &message, 0) == half && recv(ends[1], bytes, 2 * half, 0) == half);

    assert(std::ifstream("/dev/zero").read(bytes, half));
    std::ofstream saved("/proc/self/fd/" + std::to_string(number));
    assert(saved.write(bytes, half).flush());
}

int main() {
    char *pinned, *managed, *device;
    char* registered = static_cast<char*>(aligned_alloc(1 << 16, 1 << 16));
    cudaMallocHost(&pinned, 2 * half);
    cudaMallocManaged(&managed, 2 * half);
    cudaMalloc(&device, 1);
    cudaHostRegister(registered, 1 << 16, cudaHostRegisterDefault);
    FILE* file = tmpfile();
    const int zeros = open("/dev/zero", O_RDONLY);

    for (char* bytes : {pinned, registered}) {
        set<<<1, 1>>>(bytes + half);
        use_every_way(bytes);
    }
    // The page is protected again afterwards.
    assert(pinned[half] == 1);  // error missing-sync: used pinned
    cudaDeviceSynchronize();

    cudaMemcpyAsync(device, pinned, 1, cudaMemcpyHostToDevice);
    assert(fwrite(pinned, 1, half, file) == half);
    assert(read(zeros, pinned, half) == half);  // error missing-sync: changed pinned

    set<<<1, 1>>>(managed + half);
    assert(fwrite(managed, 1, half, file) == half);  // warning missing-sync: in WSL2
    assert(fwrite(managed, 2, half, file) == half);  // error missing-sync: used managed
    cudaDeviceReset();
}
