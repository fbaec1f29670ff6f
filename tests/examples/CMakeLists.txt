stillframe_test(example_tests examples_test.cpp)
target_compile_definitions(example_tests PRIVATE EXAMPLES_FOLDER="$<TARGET_FILE_DIR:example-screenshot>")
target_link_libraries(example_tests PRIVATE stillframe_test_files)
add_dependencies(example_tests example-data-set example-loading-screen example-minimap example-pause-menu
                 example-screenshot example-thumbnail example-sfml example-osg)
