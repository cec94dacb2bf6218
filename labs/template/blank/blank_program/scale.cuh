// TODO: put the kernel here, and include this file in scale.cu.
