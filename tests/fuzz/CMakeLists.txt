add_library(stillframe_fuzz_targets OBJECT entry.cpp targets.cpp)
stillframe_target(stillframe_fuzz_targets)
target_include_directories(stillframe_fuzz_targets PRIVATE "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(stillframe_fuzz_targets PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_options(stillframe_fuzz_targets PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(stillframe_fuzz_targets PUBLIC stillframe::authoring stillframe::media)

stillframe_test(fuzz_tests fuzz_test.cpp)
target_link_libraries(fuzz_tests PRIVATE stillframe_fuzz_targets)

if(STILLFRAME_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(fuzzer $<TARGET_OBJECTS:stillframe_fuzz_targets>)
    target_link_libraries(fuzzer PRIVATE stillframe::authoring stillframe::media -fsanitize=fuzzer)
endif()
