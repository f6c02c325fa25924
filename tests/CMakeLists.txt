find_package(Catch2 REQUIRED)

# Compiling costs far more than running in the quick tier, so it is not optimised. Assertions stay on in both.
if(IMPEL_FULL_TESTS)
  set(CMAKE_CXX_FLAGS_RELEASE -O2)
  set(CMAKE_CUDA_FLAGS_RELEASE -O1)
else()
  set(CMAKE_CXX_FLAGS_RELEASE -O0)
  set(CMAKE_CUDA_FLAGS_RELEASE "")
endif()

# add_suite(<backends> <pattern>...) builds the shared tests and the given ones into tests_<backends>, and makes a CTest
# test of each file name. Each suite has its own directory, since that is the scope of a source's language.
function(add_suite name)
  set(patterns algorithms/*.cpp types/*.cpp ${ARGN})
  list(TRANSFORM patterns PREPEND "${PROJECT_SOURCE_DIR}/tests/")
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  file(GLOB support CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/support/*.cpp")
  if(name STREQUAL "cuda")
    set_source_files_properties(${sources} PROPERTIES LANGUAGE CUDA)
  endif()

  add_executable(tests_${name} ${sources} ${support})
  target_include_directories(tests_${name} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_compile_definitions(tests_${name} PRIVATE $<$<BOOL:${IMPEL_FULL_TESTS}>:IMPEL_FULL_TESTS>)
  target_link_libraries(tests_${name} PRIVATE Catch2::Catch2 impel_warnings)

  if(Catch2_VERSION VERSION_LESS 3)
    set(fail_if_empty --warn NoTests) # The default from version 3 on.
  endif()
  list(TRANSFORM sources REPLACE "^.*/([^/]+)\\.[a-z]+$" "\\1")
  list(REMOVE_DUPLICATES sources)
  foreach(file IN LISTS sources)
    add_test(NAME ${name}/${file} COMMAND tests_${name} --filenames-as-tags "[#${file}]~[.]" ${fail_if_empty})
    set_tests_properties(${name}/${file} PROPERTIES
      LABELS ${name} SKIP_RETURN_CODE 77 ENVIRONMENT OMP_WAIT_POLICY=passive)
  endforeach()
endfunction()

add_subdirectory(host)
if(IMPEL_ENABLE_CUDA)
  add_subdirectory(cuda)
endif()

# The tests below run a compiler themselves. Those that need the CUDA Toolkit are labelled cuda.

set(flags -std=c++20 "-I${PROJECT_SOURCE_DIR}/include" "-I${PROJECT_SOURCE_DIR}/backends")
if(IMPEL_ENABLE_CUDA)
  get_target_property(cuda_includes impel::cuda INTERFACE_INCLUDE_DIRECTORIES)
  list(TRANSFORM cuda_includes PREPEND -isystem)
endif()

file(GLOB mistakes CONFIGURE_DEPENDS errors/*.cpp errors/*.cu)
foreach(source IN LISTS mistakes)
  cmake_path(GET source FILENAME name)
  file(STRINGS "${source}" mentions_cuda LIMIT_COUNT 1 REGEX "^// flags:.*CUDA")
  set(label cuda)
  if(source MATCHES "\\.cu$")
    set(compiler "${CMAKE_CUDA_COMPILER}" -c -o /dev/null)
  elseif(mentions_cuda)
    set(compiler "${CMAKE_CXX_COMPILER}" -fsyntax-only "${cuda_includes}")
  else()
    set(compiler "${CMAKE_CXX_COMPILER}" -fsyntax-only)
    set(label errors)
  endif()
  if(IMPEL_ENABLE_CUDA OR NOT label STREQUAL "cuda")
    add_test(NAME errors/${name} COMMAND_EXPAND_LISTS
      COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/support/must_not_compile" "${source}" "${compiler}" ${flags})
    set_tests_properties(errors/${name} PROPERTIES LABELS ${label})
  endif()
endforeach()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include" ../include/*.h)
list(FILTER headers EXCLUDE REGEX "^impel/(core|steps)/|/detail/")
foreach(header IN LISTS headers ITEMS impel/detail/config.h impel/detail/raw_reference_cast.h)
  set(label headers)
  set(system -DIMPEL_DEVICE_SYSTEM=IMPEL_DEVICE_SYSTEM_CPP)
  if(header MATCHES "/cuda/")
    set(label cuda)
    set(system -DIMPEL_DEVICE_SYSTEM=IMPEL_DEVICE_SYSTEM_CUDA "${cuda_includes}")
  elseif(header MATCHES "/omp/")
    list(APPEND system ${OpenMP_CXX_FLAGS})
  elseif(header MATCHES "/tbb/")
    list(APPEND system "-I$<JOIN:$<TARGET_PROPERTY:TBB::tbb,INTERFACE_INCLUDE_DIRECTORIES>,;-I>")
  endif()
  if(IMPEL_ENABLE_CUDA OR NOT label STREQUAL "cuda")
    add_test(NAME alone/${header} COMMAND_EXPAND_LISTS COMMAND "${CMAKE_CXX_COMPILER}" ${flags} "${system}"
      -Wall -Wextra -Wpedantic -Werror -fsyntax-only -include ${header} -x c++ /dev/null)
    set_tests_properties(alone/${header} PROPERTIES LABELS ${label})
  endif()
endforeach()

if(IMPEL_INSTALL)
  foreach(way installed subdirectory)
    add_test(NAME package/${way} COMMAND "${CMAKE_COMMAND}" -DWAY=${way} "-DSOURCE=${PROJECT_SOURCE_DIR}"
      "-DBUILD=${PROJECT_BINARY_DIR}" "-DGENERATOR=${CMAKE_GENERATOR}" "-DCXX=${CMAKE_CXX_COMPILER}"
      "-DNVCC=$<$<BOOL:${IMPEL_ENABLE_CUDA}>:${CMAKE_CUDA_COMPILER}>" -P "${CMAKE_CURRENT_SOURCE_DIR}/package/run.cmake")
    set_tests_properties(package/${way} PROPERTIES LABELS package)
  endforeach()
  if(IMPEL_ENABLE_CUDA)
    set_property(TEST package/installed APPEND PROPERTY LABELS cuda)
  endif()
endif()
