struct Particle {
    float x, y, vx, vy, mass, charge;
};

// The same fields, each as an array of n floats.
struct Particles {
    float *x, *y, *vx, *vy, *mass, *charge;
};

// The layout is written down once, so the three kernels cannot disagree about it.
__device__ Particles arrays_in(float* storage, int n) {
    return {storage,         storage + n,     storage + 2 * n,
            storage + 3 * n, storage + 4 * n, storage + 5 * n};
}

// pack and unpack are still strided on one side. They run once, and fall runs thousands of times.
__global__ void pack(const Particle* particles, float* storage, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Particles all = arrays_in(storage, n);
    Particle one = particles[i];
    all.x[i] = one.x;
    all.y[i] = one.y;
    all.vx[i] = one.vx;
    all.vy[i] = one.vy;
    all.mass[i] = one.mass;
    all.charge[i] = one.charge;
}

// Neighbouring lanes touch neighbouring floats, and the other four arrays are never fetched.
__global__ void fall(float* storage, int n, float gravity, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Particles all = arrays_in(storage, n);
    float vy = all.vy[i] - gravity * dt;
    all.y[i] += vy * dt;
    all.vy[i] = vy;
}

__global__ void unpack(float* storage, Particle* particles, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Particles all = arrays_in(storage, n);
    particles[i] = {all.x[i], all.y[i], all.vx[i], all.vy[i], all.mass[i], all.charge[i]};
}
