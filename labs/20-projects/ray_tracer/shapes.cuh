// The geometry: where a ray meets a sphere, and where it meets the floor. Only render.cu uses this
// file, so its functions are yours to choose.
#pragma once

#include "scene.h"

// TODO: write the __device__ functions that render.cu needs.
