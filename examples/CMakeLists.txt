# add_example(<target> <device system> <source> [LINK <library>...] [COMMAND <test>...]) builds a program, if this machine
# has that system, and adds its test. Without a COMMAND, the program checks itself.
function(add_example name system source)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "LINK;COMMAND")
  if(NOT TARGET impel::${system} AND NOT system STREQUAL "cpp")
    return()
  endif()
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE impel_warnings ${arg_LINK})
  impel_target_device_system(${name} ${system})

  if(NOT arg_COMMAND)
    set(arg_COMMAND ${name})
  endif()
  add_test(NAME ${name} COMMAND ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES LABELS ${system} ENVIRONMENT OMP_WAIT_POLICY=passive
    SKIP_RETURN_CODE 77 SKIP_REGULAR_EXPRESSION "cudaError(NoDevice|InsufficientDriver|StubLibrary)")
endfunction()

add_example(quickstart cpp quickstart.cpp)
set_tests_properties(quickstart PROPERTIES PASS_REGULAR_EXPRESSION "^largest 9, sum 31\n$")

add_library(word_frequency_input OBJECT word_frequency/input.cpp word_frequency/output.cpp)
target_link_libraries(word_frequency_input PRIVATE impel_warnings)
set(test_words "${CMAKE_CURRENT_SOURCE_DIR}/word_frequency/test")

foreach(system cpp omp tbb cuda)
  add_example(word_frequency_${system} ${system} word_frequency/word_frequency.cu
    LINK word_frequency_input COMMAND "${test_words}" $<TARGET_FILE:word_frequency_${system}>)
  add_example(sparse_product_${system} ${system} sparse_product.cu)
endforeach()

foreach(system omp cuda)
  foreach(name particles breadth_first group_by)
    add_example(${name}_${system} ${system} programs/${name}.cu COMMAND ${name}_${system} --check 2011)
  endforeach()

  if(TARGET impel::mpi AND TARGET impel::${system})
    set(name word_frequency_mpi_${system})
    add_example(${name} ${system} word_frequency/word_frequency_mpi.cu
      LINK word_frequency_input impel::mpi COMMAND "${test_words}" $<TARGET_FILE:${name}>)
    add_dependencies(mpi_programs ${name})
    set_tests_properties(${name} PROPERTIES LABELS mpi PROCESSORS 3
      ENVIRONMENT "${mpi_test_environment};LAUNCHER=${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3")
  endif()
endforeach()

add_example(sales_cuda cuda graph/sales.cu)
if(TARGET sales_cuda)
  add_test(NAME sales_without_gpu COMMAND sales_cuda)
  set_tests_properties(sales_without_gpu PROPERTIES LABELS cuda ENVIRONMENT CUDA_VISIBLE_DEVICES=-1
    PASS_REGULAR_EXPRESSION "^impel: starting CUDA: cudaError(NoDevice|InsufficientDriver|StubLibrary)")
endif()
add_example(block_reduce cuda block_reduce.cu)
add_example(custom_tuning cuda custom_tuning.cu)
