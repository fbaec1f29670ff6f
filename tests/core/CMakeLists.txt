add_library(stillframe_fake_gpu OBJECT fake_gpu.cpp)
stillframe_target(stillframe_fake_gpu)
target_include_directories(stillframe_fake_gpu PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(stillframe_fake_gpu PUBLIC stillframe::render)

stillframe_test(core_tests callback_test.cpp easing_test.cpp flow_test.cpp player_test.cpp pool_test.cpp scheduler_test.cpp)
target_link_libraries(core_tests PRIVATE stillframe_fake_gpu)
