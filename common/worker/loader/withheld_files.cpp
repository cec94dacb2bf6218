#include "worker/loader/withheld_files.hpp"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace cudalab::worker {
namespace {

bool withholds = false;
thread_local bool opens_own_file = false;

const char* path_for(const char* path, bool writes) {
    return withholds && writes && !opens_own_file ? "/dev/null" : path;
}
const char* path_for(const char* path, int flags) {
    return path_for(path, (flags & O_ACCMODE) != O_RDONLY);
}
const char* path_for(const char* path, const char* mode) {
    return path_for(path, std::strpbrk(mode, "wa+") != nullptr);
}

/// Another program could write those results anywhere, so it does nothing instead.
const char* unless_withheld(const char* command) {
    return withholds ? "true" : command;
}

/// No file has the empty name, so nothing is removed or replaced.
const char* unless_kept(const char* path) {
    return withholds && !opens_own_file ? "" : path;
}

}  // namespace

void withhold_files() {
    withholds = true;
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (DIR* const descriptors = opendir("/proc/self/fd")) {
        while (const dirent* entry = readdir(descriptors)) {
            const auto descriptor = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
            struct stat file{};
            // The simulator's own files, which hold memory, have no name.
            if (descriptor > STDERR_FILENO && fstat(descriptor, &file) == 0 &&
                S_ISREG(file.st_mode) && file.st_nlink != 0 &&
                (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
                dup2(nothing, descriptor);
        }
        closedir(descriptors);
    }
    close(nothing);
}

OwnFiles::OwnFiles() {
    opens_own_file = true;
}

OwnFiles::~OwnFiles() {
    opens_own_file = false;
}

// The assembler name keeps each apart from the C library's own declaration.
#define STAND_IN(Result, name, parameters, ...)                                        \
    Result stand_in_for_##name parameters asm(#name);                                  \
    Result stand_in_for_##name parameters {                                            \
        static auto* const real =                                                      \
            reinterpret_cast<decltype(&stand_in_for_##name)>(dlsym(RTLD_NEXT, #name)); \
        return real(__VA_ARGS__);                                                      \
    }

STAND_IN(int, open, (const char* path, int flags, mode_t mode), path_for(path, flags), flags, mode)
STAND_IN(int, open64, (const char* path, int flags, mode_t mode), path_for(path, flags), flags,
         mode)
STAND_IN(int, openat, (int folder, const char* path, int flags, mode_t mode), folder,
         path_for(path, flags), flags, mode)
STAND_IN(int, creat, (const char* path, mode_t mode), path_for(path, true), mode)
STAND_IN(FILE*, fopen, (const char* path, const char* mode), path_for(path, mode), mode)
STAND_IN(FILE*, fopen64, (const char* path, const char* mode), path_for(path, mode), mode)
STAND_IN(FILE*, freopen, (const char* path, const char* mode, FILE* file), path_for(path, mode),
         mode, file)

STAND_IN(int, remove, (const char* path), unless_kept(path))
STAND_IN(int, unlink, (const char* path), unless_kept(path))
STAND_IN(int, unlinkat, (int folder, const char* path, int flags), folder, unless_kept(path), flags)
STAND_IN(int, rename, (const char* from, const char* to), unless_kept(from), to)

STAND_IN(int, system, (const char* command), unless_withheld(command))
STAND_IN(FILE*, popen, (const char* command, const char* mode), unless_withheld(command), mode)

#undef STAND_IN

}  // namespace cudalab::worker
