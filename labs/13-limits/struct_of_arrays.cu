// A simulation keeps n particles in `storage`, which has room for 6 * n floats. pack fills it at
// the start, fall runs thousands of times, and unpack gives the particles back at the end. Only
// these three kernels look inside it, so its layout is yours to choose.
//
// Each is launched with a thread for each particle, in blocks of any size. This version is right,
// but fall needs two of the six fields, and fetches them all.

struct Particle {
    float x, y, vx, vy, mass, charge;
};

// TODO: in all three kernels, lay storage out so that fall uses every byte that it fetches.

__global__ void pack(const Particle* particles, float* storage, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) reinterpret_cast<Particle*>(storage)[i] = particles[i];
}

__global__ void fall(float* storage, int n, float gravity, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Particle* stored = reinterpret_cast<Particle*>(storage);
    float vy = stored[i].vy - gravity * dt;
    stored[i].y += vy * dt;
    stored[i].vy = vy;
}

__global__ void unpack(float* storage, Particle* particles, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) particles[i] = reinterpret_cast<Particle*>(storage)[i];
}
