find_package(Vulkan REQUIRED)

# The spy's list of functions is what the header declares before Vulkan 1.3.
file(READ "${Vulkan_INCLUDE_DIR}/vulkan/vulkan_core.h" header)
string(FIND "${header}" "#define VK_VERSION_1_3 1" end)
string(SUBSTRING "${header}" 0 ${end} header)
string(REGEX MATCHALL "VKAPI_CALL vk[A-Za-z0-9]+" functions "${header}")
list(TRANSFORM functions REPLACE "VKAPI_CALL (.+)" "VULKAN_FUNCTION(\\1)\n")
string(CONCAT functions ${functions})
file(CONFIGURE OUTPUT generated/vulkan_functions.inc CONTENT "${functions}")

add_library(stillframe_test_support STATIC picture.cpp rig.cpp spy.cpp)
stillframe_target(stillframe_test_support)
stillframe_unity(stillframe_test_support)
target_include_directories(stillframe_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests"
                                                   PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_compile_definitions(stillframe_test_support
                           PRIVATE STILLFRAME_LAYER_FOLDER="$<TARGET_FILE_DIR:stillframe_discrete_layer>")
target_link_libraries(stillframe_test_support PUBLIC stillframe_host GTest::gtest)
add_dependencies(stillframe_test_support stillframe_discrete_layer)

add_library(stillframe_test_host STATIC gl_spy.cpp host.cpp opengl_platform.cpp vulkan_platform.cpp)
stillframe_target(stillframe_test_host)
stillframe_unity(stillframe_test_host)
stillframe_unoptimised(stillframe_test_host)
target_include_directories(stillframe_test_host PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(stillframe_test_host PUBLIC stillframe_test_support stillframe_gl_host GTest::gmock)

stillframe_test(support_tests rig_test.cpp validation_test.cpp)
target_link_libraries(support_tests PRIVATE stillframe_test_support)
