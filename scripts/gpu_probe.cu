// Exits with 0 if the compiler, the driver and the GPU work together.
#include <cstdio>

__global__ void do_nothing() {}

int main() {
  do_nothing<<<1, 1>>>();
  cudaError_t status = cudaGetLastError();
  if (status == cudaSuccess) status = cudaDeviceSynchronize();
  if (status != cudaSuccess) std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
  return status == cudaSuccess ? 0 : 1;
}
