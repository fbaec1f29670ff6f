if(STILLFRAME_OPENGL)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(STILLFRAME_SFML REQUIRED IMPORTED_TARGET sfml-graphics)
    pkg_check_modules(STILLFRAME_OSG REQUIRED IMPORTED_TARGET openscenegraph-osgViewer)
    stillframe_program(example-sfml sfml.cpp)
    stillframe_program(example-osg osg.cpp)
    stillframe_unoptimised(example-osg)
    target_link_libraries(example-sfml PRIVATE stillframe::opengl stillframe::media PkgConfig::STILLFRAME_SFML)
    target_link_libraries(example-osg PRIVATE stillframe::opengl stillframe::media PkgConfig::STILLFRAME_OSG)
endif()

# Each example takes an output folder: build/bin/example-screenshot shots
foreach(example data_set loading_screen minimap pause_menu screenshot thumbnail)
    string(REPLACE _ - program example-${example})
    stillframe_program(${program} ${example}.cpp)
    target_link_libraries(${program} PRIVATE stillframe_host stillframe::media)
endforeach()

add_subdirectory(sdl2_vulkan)
