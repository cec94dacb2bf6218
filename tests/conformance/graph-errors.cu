// What the runtime refuses when a graph is built, instantiated or updated.
#include <cstdio>
#include <initializer_list>

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call)), fflush(stdout)

__global__ void set(int* data, int value) {
    *data = value;
}
__global__ void add(int* data, int value) {
    *data += value;
}

int *device, host[8], one = 1;
void* arguments[] = {&device, &one};

// CUDA 13 gave these functions one more parameter. Each call is on one line for both releases,
// because its findings are listed by line.
#if CUDART_VERSION >= 13000
#define ONE_EDGE(from, to) &(from), &(to), nullptr, 1
#else
#define ONE_EDGE(from, to) &(from), &(to), 1
#endif

cudaError_t add_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
    return cudaGraphAddDependencies(graph, ONE_EDGE(from, to));
}

cudaError_t remove_edge(cudaGraph_t graph, cudaGraphNode_t from, cudaGraphNode_t to) {
    return cudaGraphRemoveDependencies(graph, ONE_EDGE(from, to));
}

void building() {
    cudaGraph_t graph, second;
    cudaGraphNode_t a, b, c, foreign;
    cudaGraphExec_t exec;
    SHOW(cudaGraphCreate(&graph, 1));
    cudaGraphCreate(&graph, 0);
    cudaGraphCreate(&second, 0);
    SHOW(cudaGraphInstantiate(&exec, graph, 0));
    SHOW(cudaGraphLaunch(exec, 0));
    cudaGraphExecDestroy(exec);
    SHOW(cudaGraphInstantiate(&exec, nullptr, 0));
    SHOW(cudaGraphInstantiate(&exec, graph, 1024));
    SHOW(cudaGraphLaunch(nullptr, 0));
    SHOW(cudaGraphDestroy(nullptr));
    SHOW(cudaGraphExecDestroy(nullptr));
    cudaGraphAddEmptyNode(&a, graph, nullptr, 0);
    cudaGraphAddEmptyNode(&b, graph, &a, 1);
    cudaGraphAddEmptyNode(&foreign, second, nullptr, 0);
    cudaGraphNode_t twice[] = {a, a}, none = nullptr;
    SHOW(cudaGraphAddEmptyNode(&c, graph, twice, 2));
    SHOW(cudaGraphAddEmptyNode(&c, graph, &foreign, 1));
    SHOW(cudaGraphAddEmptyNode(&c, graph, &none, 1));
    SHOW(cudaGraphAddEmptyNode(&c, graph, nullptr, 1));
    SHOW(add_edge(graph, a, b));
    SHOW(add_edge(graph, a, a));
    SHOW(add_edge(graph, a, foreign));
    SHOW(remove_edge(graph, b, a));
    SHOW(add_edge(graph, b, a));
    SHOW(cudaGraphInstantiate(&exec, graph, 0));
    SHOW(remove_edge(graph, b, a));

    cudaKernelNodeParams kernel = {reinterpret_cast<void*>(set), 1, 1, 1 << 20, arguments};
    SHOW(cudaGraphAddKernelNode(&c, graph, nullptr, 0, &kernel));
    kernel = {reinterpret_cast<void*>(set), 1, 1, 0, nullptr};
    SHOW(cudaGraphAddKernelNode(&c, graph, nullptr, 0, &kernel));
    kernel = {nullptr, 1, 1, 0, arguments};
    SHOW(cudaGraphAddKernelNode(&c, graph, nullptr, 0, &kernel));
    SHOW(cudaGraphKernelNodeGetParams(a, &kernel));
    cudaMemsetParams fill = {device, 0, 1, 3, 1, 1};
    SHOW(cudaGraphAddMemsetNode(&c, graph, nullptr, 0, &fill));
    fill = {device, 0, 1, 4, 9, 1};
    SHOW(cudaGraphAddMemsetNode(&c, graph, nullptr, 0, &fill));
    fill = {device, 0, 1, 4, 8, 0};
    SHOW(cudaGraphAddMemsetNode(&c, graph, nullptr, 0, &fill));
    fill = {device, 0, 300, 1, 8, 1};
    SHOW(cudaGraphAddMemsetNode(&c, graph, nullptr, 0, &fill));
    fill = {reinterpret_cast<char*>(device) + 1, 0, 1, 4, 1, 1};
    SHOW(cudaGraphAddMemsetNode(&c, graph, nullptr, 0, &fill));
    const cudaMemcpyKind up = cudaMemcpyHostToDevice;
    SHOW(cudaGraphAddMemcpyNode1D(&c, graph, nullptr, 0, device, host, 64, up));
    SHOW(cudaGraphAddMemcpyNode1D(&c, graph, nullptr, 0, device, host, 0, up));
    SHOW(cudaGraphAddMemcpyNode1D(&c, graph, nullptr, 0, host, device, 4, up));
    cudaHostNodeParams function = {};
    SHOW(cudaGraphAddHostNode(&c, graph, nullptr, 0, &function));
    cudaGraphDestroy(graph);
    cudaGraphDestroy(second);
}

/// A capture of some steps: s and a are kernels, and f and F fills.
cudaGraph_t captured(const char* steps) {
    cudaStream_t stream = cudaStreamPerThread;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    for (; *steps != 0; ++steps) {
        if (*steps == 's') set<<<1, 1, 0, stream>>>(device, 5);
        if (*steps == 'a') add<<<1, 1, 0, stream>>>(device, 2);
        if (*steps == 'f') cudaMemsetAsync(device, 0, 4, stream);
        if (*steps == 'F') cudaMemsetAsync(device + 1, 0, 8, stream);
    }
    cudaGraph_t graph;
    cudaStreamEndCapture(stream, &graph);
    return graph;
}

void update(cudaGraphExec_t exec, const char* what, cudaGraph_t graph) {
    cudaGraphExecUpdateResultInfo info;
    const cudaError_t error = cudaGraphExecUpdate(exec, graph, &info);
    cudaGraphLaunch(exec, 0);
    cudaMemcpy(host, device, 4, cudaMemcpyDeviceToHost);
    printf("update to %s: %s, result %d, node %d, value %d\n", what, cudaGetErrorName(error),
           info.result, info.errorNode != nullptr, host[0]);
    cudaGraphDestroy(graph);
}

void updating() {
    cudaGraph_t graph = captured("fsa");
    cudaGraphExec_t exec;
    cudaGraphInstantiate(&exec, graph, 0);
    for (const char* steps : {"fsa", "faa", "fa", "fsaa", "ssa", "fsf", "Fsa"})
        update(exec, steps, captured(steps));
    cudaGraphNode_t nodes[4], late;
    size_t count = 4;
    cudaGraph_t rewired = captured("fsa");
    SHOW(cudaGraphGetNodes(rewired, nodes, &count));
    printf("%d nodes, the fourth is null: %d\n", static_cast<int>(count), nodes[3] == nullptr);
    add_edge(rewired, nodes[0], nodes[2]);
    update(exec, "another edge", rewired);
    count = 2;
    SHOW(cudaGraphGetNodes(graph, nodes, &count));
    printf("%d nodes\n", static_cast<int>(count));

    cudaKernelNodeParams kernel = {reinterpret_cast<void*>(add), 1, 1, 0, arguments};
    cudaGraphAddKernelNode(&late, graph, nullptr, 0, &kernel);
    SHOW(cudaGraphExecKernelNodeSetParams(exec, late, &kernel));
    SHOW(cudaGraphExecKernelNodeSetParams(exec, nodes[0], &kernel));
    SHOW(cudaGraphExecKernelNodeSetParams(exec, nodes[1], &kernel));
    SHOW(cudaGraphNodeSetEnabled(exec, late, 0));
    cudaGraphExecDestroy(exec);
    cudaGraphDestroy(graph);
}

void memory_nodes() {
    cudaStream_t stream = cudaStreamPerThread;
    int* scratch;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMallocAsync(&scratch, 4, stream);
    set<<<1, 1, 0, stream>>>(scratch, 5);
    cudaGraph_t graph, copy;
    cudaStreamEndCapture(stream, &graph);
    cudaGraphExec_t exec, second;
    cudaGraphInstantiate(&exec, graph, 0);
    SHOW(cudaGraphInstantiate(&second, graph, 0));
    SHOW(cudaGraphClone(&copy, graph));
    SHOW(cudaGraphLaunch(exec, stream));
    SHOW(cudaGraphLaunch(exec, stream));
    SHOW(cudaFreeAsync(scratch, stream));
    SHOW(cudaGraphLaunch(exec, stream));
    cudaStreamSynchronize(stream);
    SHOW(cudaFree(scratch));
    cudaGraphExecDestroy(exec);
    SHOW(cudaGraphInstantiateWithFlags(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
    SHOW(cudaGraphLaunch(exec, stream));
    SHOW(cudaGraphLaunch(exec, stream));
    SHOW(cudaFreeAsync(scratch, stream));
    cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(exec);
    cudaGraphDestroy(graph);
}

int main() {
    cudaMalloc(&device, sizeof host);
    building();
    updating();
    memory_nodes();
    cudaFree(device);
}
