find_package(PNG REQUIRED)

stillframe_test(stress_tests driver_fault_test.cpp outage_test.cpp soak_test.cpp stage.cpp)
target_link_libraries(stress_tests PRIVATE stillframe_fake_gpu stillframe_test_support stillframe_gl_host
                                           stillframe::media PNG::PNG)
if(STILLFRAME_SANITIZE)
    # scripts/soak runs the rest.
    set_property(TEST stress_tests APPEND PROPERTY ENVIRONMENT "GTEST_FILTER=*/fake_*:Soak*/vulkan_transfer_queue")
endif()
