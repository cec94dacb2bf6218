#include "worker/loader/file_transfers.hpp"

#include <dlfcn.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <span>

namespace cudalab::worker {
namespace {

sim::Control* lender = nullptr;
StreamWatcher stream_watcher;

/// Each of the functions takes at most six integers or pointers, which travel in registers.
using Word = std::size_t;
using Words = std::array<Word, 6>;
using Transfer = ssize_t(Word, Word, Word, Word, Word, Word);

/// The arguments that give a function's buffers.
enum class Form {
    bytes,          ///< `read(file, buffer, size)`
    items,          ///< `fread(buffer, size, count)`
    checked_items,  ///< `__fread_chk(buffer, room, size, count)`
    text,           ///< `puts(buffer)`
    pieces,         ///< `readv(file, pieces, count)`
    message,        ///< `recvmsg(file, message)`
};

/// @param only Room for the buffer of a function that has just one.
std::span<const iovec> buffers_of(Form form, const Words& words, iovec& only) {
    const auto pointer = [&](std::size_t at) { return reinterpret_cast<void*>(words[at]); };
    switch (form) {
        case Form::bytes: only = {pointer(1), words[2]}; break;
        case Form::items: only = {pointer(0), words[1] * words[2]}; break;
        case Form::checked_items: only = {pointer(0), words[2] * words[3]}; break;
        case Form::text: only = {pointer(0), std::strlen(static_cast<char*>(pointer(0)))}; break;
        case Form::pieces:
            return {static_cast<iovec*>(pointer(1)), Word(std::max(static_cast<int>(words[2]), 0))};
        case Form::message:
            return {static_cast<msghdr*>(pointer(1))->msg_iov,
                    static_cast<msghdr*>(pointer(1))->msg_iovlen};
    }
    return {&only, 1};
}

std::size_t bytes_moved(Form form, const Words& words, ssize_t result) {
    if (form == Form::text) return SIZE_MAX;
    const Word unit = form == Form::items ? words[1] : form == Form::checked_items ? words[2] : 1;
    return std::max<ssize_t>(result, 0) * unit;
}

bool is_for(FILE* stream, int descriptor, Form form, const Words& words) {
    if (form == Form::items) return reinterpret_cast<FILE*>(words[3]) == stream;
    return (form == Form::bytes || form == Form::pieces) &&
           static_cast<int>(words[0]) == descriptor;
}

ssize_t transfer(Transfer* real, const Words& words, Form form, bool fills) {
    if (lender == nullptr) return std::apply(real, words);
    iovec only{};
    const std::span<const iovec> buffers = buffers_of(form, words, only);
    for (const iovec& buffer : buffers) {
        lender->lend(buffer.iov_base, buffer.iov_len);
        if (!fills) lender->host_scanned(buffer.iov_base, buffer.iov_len);
    }
    const ssize_t result = std::apply(real, words);
    const int error = errno;
    std::size_t left = bytes_moved(form, words, result);
    const bool is_watched = stream_watcher.prints != nullptr;
    if (is_watched && fills && is_for(stdin, STDIN_FILENO, form, words))
        stream_watcher.reads_input();
    const bool prints =
        is_watched && !fills &&
        (is_for(stdout, STDOUT_FILENO, form, words) || is_for(stderr, STDERR_FILENO, form, words));
    for (const iovec& buffer : buffers) {
        const std::size_t used = std::min(left, buffer.iov_len);
        if (prints) stream_watcher.prints({static_cast<const char*>(buffer.iov_base), used});
        lender->take_back(buffer.iov_base, buffer.iov_len, used, fills);
        left -= used;
    }
    errno = error;
    return result;
}

}  // namespace

void report_file_transfers_to(sim::Control* simulator) {
    lender = simulator;
}

void watch_standard_streams(StreamWatcher watcher) {
    stream_watcher = watcher;
}

// The assembler name keeps each apart from the C library's own declaration.
#define STAND_IN(name, form, fills)                                                     \
    Transfer stand_in_for_##name asm(#name);                                            \
    ssize_t stand_in_for_##name(Word a, Word b, Word c, Word d, Word e, Word f) {       \
        static auto* const real = reinterpret_cast<Transfer*>(dlsym(RTLD_NEXT, #name)); \
        return transfer(real, {a, b, c, d, e, f}, Form::form, fills);                   \
    }

// clang-format off
STAND_IN(read, bytes, true)             STAND_IN(write, bytes, false)
STAND_IN(pread, bytes, true)            STAND_IN(pwrite, bytes, false)
STAND_IN(pread64, bytes, true)          STAND_IN(pwrite64, bytes, false)
STAND_IN(recv, bytes, true)             STAND_IN(send, bytes, false)
STAND_IN(recvfrom, bytes, true)         STAND_IN(sendto, bytes, false)
STAND_IN(recvmsg, message, true)        STAND_IN(sendmsg, message, false)
STAND_IN(readv, pieces, true)           STAND_IN(writev, pieces, false)
STAND_IN(preadv, pieces, true)          STAND_IN(pwritev, pieces, false)
STAND_IN(preadv64, pieces, true)        STAND_IN(pwritev64, pieces, false)
STAND_IN(fread, items, true)            STAND_IN(fwrite, items, false)
STAND_IN(fread_unlocked, items, true)   STAND_IN(fwrite_unlocked, items, false)
STAND_IN(__read_chk, bytes, true)       STAND_IN(puts, text, false)
STAND_IN(__pread_chk, bytes, true)      STAND_IN(fputs, text, false)
STAND_IN(__pread64_chk, bytes, true)    STAND_IN(fputs_unlocked, text, false)
STAND_IN(__recv_chk, bytes, true)
STAND_IN(__recvfrom_chk, bytes, true)
STAND_IN(__fread_chk, checked_items, true)
STAND_IN(__fread_unlocked_chk, checked_items, true)
// clang-format on

#undef STAND_IN

}  // namespace cudalab::worker
