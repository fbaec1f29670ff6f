find_package(OpenEXR 3 REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(STILLFRAME_TURBOJPEG REQUIRED IMPORTED_TARGET libturbojpeg)

# Runs programs in a scratch folder, and decodes the files that they leave.
add_library(stillframe_test_files STATIC harness.cpp)
stillframe_target(stillframe_test_files)
target_compile_definitions(stillframe_test_files PUBLIC STILLFRAME_PROGRAM="$<TARGET_FILE:stillframe>")
target_link_libraries(stillframe_test_files PUBLIC stillframe_test_support OpenEXR::OpenEXR PRIVATE PNG::PNG)

stillframe_test(cli_tests authoring_test.cpp demo_test.cpp parameters_test.cpp pictures_test.cpp render_test.cpp
                view_test.cpp)
target_compile_definitions(cli_tests PRIVATE STILLFRAME_PROJECT="${PROJECT_SOURCE_DIR}")
target_link_libraries(cli_tests PRIVATE stillframe_arguments stillframe_test_files PNG::PNG
                                        PkgConfig::STILLFRAME_TURBOJPEG)
add_dependencies(cli_tests stillframe)
