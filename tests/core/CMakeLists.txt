stillframe_test(core_tests easing_test.cpp fake_gpu.cpp flow_test.cpp player_test.cpp scheduler_test.cpp)
target_link_libraries(core_tests PRIVATE stillframe::render)
