add_suite(host host/*.cpp)
impel_target_device_system(tests_host OMP)
target_link_libraries(tests_host PRIVATE impel::tbb)
