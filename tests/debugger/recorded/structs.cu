//: break 37 if threadIdx.x == 2
//: run
//: print p
//: print p.position.y
//: print step
//: print all[1]
//: print mine->mass
//: print (*mine).kind
//: print p.history[1] * 2
//: print sizeof(p)

enum Kind { light, heavy = 5 };

struct Particle {
    float3 position;
    double mass;
    Kind kind;
    short history[3];
    bool alive;
};

struct Step {
    float time;
    int count;
};

__device__ Particle particles[4];

__global__ void move(Step step) {
    Particle* all = particles;
    int i = threadIdx.x;
    Particle p = {{1.5f * i, -2.0f, step.time}, 0.1 * i, i > 1 ? heavy : light, {1, 2, 3}, true};
    p.history[1] += step.count;
    Particle* mine = all + i;
    *mine = p;
    __syncthreads();
    mine->position.x += all[i].mass + p.history[0] + step.time;  // here
}

int main() {
    move<<<1, 4>>>({0.25f, 7});
    cudaDeviceSynchronize();
}
