# The backends' targets, for a checkout and an installed package alike. Each looks for its dependency on the machine
# that uses impel, and is left undefined if that is missing.

function(_impel_require_cuda_20 target)
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.25.2)
    target_compile_features(${target} INTERFACE cuda_std_20)
  else()
    # This CMake does not know that nvcc has C++20. Once told the flag, it gives .cu files the target's C++ standard.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20 CACHE INTERNAL "")
  endif()
endfunction()

function(_impel_add_backend name)
  add_library(impel::${name} INTERFACE IMPORTED ${_impel_scope})
  target_link_libraries(impel::${name} INTERFACE impel::impel ${ARGN})
endfunction()

function(_impel_find_omp)
  find_package(OpenMP QUIET COMPONENTS CXX)
  if(TARGET OpenMP::OpenMP_CXX AND NOT TARGET impel::omp)
    _impel_add_backend(omp OpenMP::OpenMP_CXX)
    target_compile_options(impel::omp INTERFACE
      "$<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-Xcompiler=${OpenMP_CXX_FLAGS}>")
  endif()
endfunction()

function(_impel_find_tbb)
  find_package(TBB QUIET CONFIG)
  if(TARGET TBB::tbb AND NOT TARGET impel::tbb)
    _impel_add_backend(tbb TBB::tbb)
    target_compile_definitions(impel::tbb INTERFACE IMPEL_HAS_TBB=1)
  endif()
endfunction()

function(_impel_find_cuda)
  find_package(CUDAToolkit QUIET)
  if(CUDAToolkit_FOUND AND NOT TARGET impel::cuda)
    # A target with no .cu file needs the runtime too, and the same one that CMake would pick for it.
    set(wants_shared "$<STREQUAL:$<UPPER_CASE:$<TARGET_PROPERTY:CUDA_RUNTIME_LIBRARY>>,SHARED>")
    _impel_add_backend(cuda "$<IF:${wants_shared},CUDA::cudart,CUDA::cudart_static>")
    target_compile_definitions(impel::cuda INTERFACE IMPEL_DEVICE_SYSTEM=IMPEL_DEVICE_SYSTEM_CUDA)
    foreach(directory IN LISTS CUDAToolkit_INCLUDE_DIRS)
      if(EXISTS "${directory}/cccl") # Where libcu++ is from CUDA 13 on.
        target_include_directories(impel::cuda INTERFACE "${directory}/cccl")
      endif()
      target_include_directories(impel::cuda INTERFACE "${directory}")
    endforeach()
  endif()
endfunction()

# impel_target_device_system(<target> CUDA|OMP|TBB|CPP)
#
# Links <target> to impel, and sets what device_vector and impel::device mean in it and in all that links to it.
# With any system but CUDA, the .cu sources that the target has so far are built as C++.
function(impel_target_device_system target system)
  string(TOUPPER "${system}" system)
  string(TOLOWER "impel::${system}" backend)
  if(system STREQUAL "CPP")
    set(backend impel::impel)
  elseif(NOT system MATCHES "^(CUDA|OMP|TBB)$")
    message(FATAL_ERROR "impel: the device system must be CUDA, OMP, TBB or CPP, not '${system}'")
  elseif(NOT TARGET ${backend})
    message(FATAL_ERROR "impel: ${target} needs ${backend}, but the dependency of that backend was not found")
  endif()
  # Properties, unlike target_link_libraries, leave the caller free to use either of its signatures.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${backend})
  set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${backend})
  if(system STREQUAL "CUDA")
    return()
  endif()
  target_compile_definitions(${target} PUBLIC IMPEL_DEVICE_SYSTEM=IMPEL_DEVICE_SYSTEM_${system})
  _impel_build_cu_as_cxx(${target})
endfunction()

# A source has one language in a directory, and another target may want it as CUDA. So a .cpp file includes it.
function(_impel_build_cu_as_cxx target)
  get_property(source_dir TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(binary_dir TARGET ${target} PROPERTY BINARY_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  set_property(TARGET ${target} PROPERTY SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "\\.cu$")
      file(REAL_PATH "${source}" path BASE_DIRECTORY "${source_dir}")
      file(REAL_PATH "${binary_dir}" here)
      file(RELATIVE_PATH path "${here}" "${path}")
      string(REPLACE "../" "" name "${path}")
      string(MAKE_C_IDENTIFIER "${name}" name)
      set(source "${binary_dir}/${name}.cpp")
      file(CONFIGURE OUTPUT "${source}" CONTENT "#include \"@path@\"  // NOLINT(bugprone-suspicious-include)\n" @ONLY)
    endif()
    set_property(TARGET ${target} APPEND PROPERTY SOURCES "${source}")
  endforeach()
endfunction()
