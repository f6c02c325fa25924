// Runs the tests. A CUDA build exits with CTest's code for "skipped" where there is no GPU.
#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#ifdef IMPEL_TEST_NEEDS_GPU
#include <cuda_runtime_api.h>

#include <cstdio>
#endif

int main(int argc, char** argv) {
#ifdef IMPEL_TEST_NEEDS_GPU
  int devices = 0;
  if (const cudaError_t status = cudaGetDeviceCount(&devices); status != cudaSuccess || devices == 0) {
    std::printf("Skipped: no GPU (%s)\n", cudaGetErrorString(status));
    return 77;
  }
#endif
  return Catch::Session().run(argc, argv);
}
