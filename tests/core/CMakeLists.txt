stillframe_test(core_tests fake_gpu.cpp player_test.cpp scheduler_test.cpp)
target_link_libraries(core_tests PRIVATE stillframe::render)
