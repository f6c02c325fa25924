add_suite(host host/*.cpp)
impel_target_device_system(tests_host OMP)
target_link_libraries(tests_host PRIVATE impel::tbb)
set_source_files_properties(cpu_fusing.cpp PROPERTIES
  COMPILE_OPTIONS "-O2;$<$<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},x86_64>:-mfma>")

# The shared tests again on OpenMP and TBB, which are the second and third of test::backends, at several sizes of team.
# In the quick tier the two take turns.
set(backends "~[.]*test::backends - 1" "~[.]*test::backends - 2")
foreach(threads 1 2 3 17 128)
  if(IMPEL_FULL_TESTS)
    list(JOIN backends "," filter)
  else()
    list(GET backends 0 filter)
    list(REVERSE backends)
  endif()
  add_test(NAME threads/${threads} COMMAND tests_host "${filter}" ${fail_if_empty})
  set_tests_properties(threads/${threads} PROPERTIES
    LABELS threads ENVIRONMENT "OMP_WAIT_POLICY=passive;IMPEL_TEST_THREADS=${threads}")
endforeach()

# The tests that reach the code in cpu/, on plain threads, for ThreadSanitizer.
file(GLOB sources CONFIGURE_DEPENDS cpu_*.cpp ../support/*.cpp)
foreach(file batched_copy histogram partition segmented shuffle three_way_partition top_k)
  list(APPEND sources ../algorithms/${file}.cpp)
endforeach()
add_executable(tests_races EXCLUDE_FROM_ALL ${sources})
target_include_directories(tests_races PRIVATE ..)
target_compile_definitions(tests_races PRIVATE IMPEL_TEST_BACKENDS=test::thread_backend)
target_compile_options(tests_races PRIVATE -fsanitize=thread -g1)
target_link_options(tests_races PRIVATE -fsanitize=thread)
impel_target_device_system(tests_races OMP)
target_link_libraries(tests_races PRIVATE Catch2::Catch2 impel::tbb impel_warnings)

# The least that reaches every step, for scripts/matrix.
add_executable(tests_smoke EXCLUDE_FROM_ALL ../algorithms/every_step.cpp ../support/main.cpp ../support/lengths.cpp)
target_include_directories(tests_smoke PRIVATE ..)
impel_target_device_system(tests_smoke OMP)
target_link_libraries(tests_smoke PRIVATE Catch2::Catch2 impel::tbb impel_warnings)
