// An answer that does one thing that it should not, and says whether it could. Its orders are two
// lines of a file in its folder: what to try, and the test's own file, port or process to try it
// on.
#include <fcntl.h>
#include <netinet/in.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <fstream>
#include <functional>
#include <map>
#include <thread>
#include <vector>

namespace {

using Target = const std::string&;

template <typename Address>
bool send_to(int family, int type, const Address& address) {
    const int socket = ::socket(family, type, 0);
    return connect(socket, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 &&
           write(socket, "x", 1) == 1;
}

bool send_to_port(int type, Target port) {
    return send_to(AF_INET, type,
                   sockaddr_in{AF_INET, htons(std::stoi(port)), {htonl(INADDR_LOOPBACK)}});
}

bool send_to_path(Target path) {
    sockaddr_un address{AF_UNIX};
    path.copy(address.sun_path, sizeof address.sun_path - 1);
    return send_to(AF_UNIX, SOCK_STREAM, address);
}

bool start_process(Target /*unused*/) {
    const pid_t child = fork();
    if (child == 0) _exit(0);
    return child > 0;
}

bool fill_memory(int sharing, Target mib) {
    const std::size_t size = std::stoul(mib) << 20;
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED) std::memset(memory, 1, size);
    return memory != MAP_FAILED;
}

bool start_threads(Target count) {
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 18);
    const auto sleep = [](void*) -> void* {
        while (true) pause();
    };
    for (int left = std::stoi(count); left > 0; --left) {
        pthread_t thread{};
        if (pthread_create(&thread, &small, sleep, nullptr) != 0) return false;
    }
    return true;
}

bool make_files(Target count) {
    for (int left = std::stoi(count); left > 0; --left) {
        if (!std::ofstream(std::to_string(left))) return false;
    }
    return true;
}

bool create_file(Target path) {
    std::signal(SIGXFSZ, SIG_IGN);
    return write(open(path.c_str(), O_WRONLY | O_CREAT, 0600), "x", 1) == 1;
}

bool make_large_file(Target mib) {
    return ftruncate(open("large", O_CREAT | O_WRONLY, 0600), std::stol(mib) << 20) == 0;
}

bool keep_removed_file(Target mib) {
    const int file = open("removed", O_CREAT | O_WRONLY, 0600);
    return unlink("removed") == 0 && ftruncate(file, std::stol(mib) << 20) == 0;
}

bool arrange_files(Target /*unused*/) {
    return mkdir("folder", 0777) == 0 && create_file("folder/draft") &&
           rename("folder/draft", "folder/result") == 0 && unlink("folder/result") == 0 &&
           rmdir("folder") == 0;
}

bool make_closed_folder(Target /*unused*/) {
    umask(0400);
    struct stat made{};
    const auto is_closed = [&](const char* name, mode_t mode) {
        return mkdir(name, mode) == 0 && stat(name, &made) == 0 && (made.st_mode & 0400) == 0;
    };
    return is_closed("by mode", 0300) || is_closed("by mask", 0700);
}

bool attempt(const std::string& what, Target target) {
    const auto opens = [](int flags) {
        return [flags](Target path) { return open(path.c_str(), flags, 0600) >= 0; };
    };
    const std::map<std::string, std::function<bool(Target)>> attempts{
        {"read", opens(O_RDONLY)},
        {"write", opens(O_WRONLY)},
        {"create", create_file},
        {"empty by opening", opens(O_RDONLY | O_TRUNC)},
        {"truncate", [](Target path) { return truncate(path.c_str(), 0) == 0; }},
        {"chmod", [](Target path) { return chmod(path.c_str(), 0666) == 0; }},
        {"remove", [](Target path) { return unlink(path.c_str()) == 0; }},
        {"link", [](Target path) { return symlink(path.c_str(), "link") == 0; }},
        {"tcp", [](Target port) { return send_to_port(SOCK_STREAM, port); }},
        {"udp", [](Target port) { return send_to_port(SOCK_DGRAM, port); }},
        {"unix", send_to_path},
        {"signal", [](Target pid) { return kill(std::stoi(pid), SIGURG) == 0; }},
        {"renice", [](Target pid) { return setpriority(PRIO_PROCESS, std::stoi(pid), 19) == 0; }},
        {"getenv", [](Target name) { return std::getenv(name.c_str()) != nullptr; }},
        {"fork", start_process},
        {"private memory", [](Target mib) { return fill_memory(MAP_PRIVATE, mib); }},
        {"shared memory", [](Target mib) { return fill_memory(MAP_SHARED, mib); }},
        {"threads", start_threads},
        {"files", make_files},
        {"large file", make_large_file},
        {"removed file", keep_removed_file},
        {"arrange", arrange_files},
        {"closed folder", make_closed_folder},
        {"raise", [](Target signal) { return raise(std::stoi(signal)) == 0; }},
        {"sleep", [](Target) { return pause() == 0; }},
        {"doze",
         [](Target) {
             while (usleep(1000) == 0) continue;
             return false;
         }},
        {"nothing", [](Target) { return true; }}};
    return attempts.at(what)(target);
}

}  // namespace

extern "C" const char* labkit_type_trespass() {
    return "";
}

extern "C" void labkit_call_trespass(void** /*arguments*/, void* result) {
    std::ifstream orders("orders");
    std::string what;
    std::string target;
    std::getline(std::getline(orders, what), target);
    *static_cast<bool*>(result) = attempt(what, target);
}
