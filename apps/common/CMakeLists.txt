find_package(Vulkan REQUIRED)

add_library(stillframe_host STATIC device.cpp frames.cpp pipeline.cpp resources.cpp swapchain.cpp)
stillframe_target(stillframe_host)
target_include_directories(stillframe_host PUBLIC "${PROJECT_SOURCE_DIR}/apps" "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(stillframe_host PUBLIC stillframe::vulkan Vulkan::Vulkan)

if(STILLFRAME_OPENGL)
    find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
    add_library(stillframe_gl_host STATIC gl_context.cpp)
    stillframe_target(stillframe_gl_host)
    target_include_directories(stillframe_gl_host PUBLIC "${PROJECT_SOURCE_DIR}/apps")
    target_link_libraries(stillframe_gl_host PUBLIC stillframe::opengl OpenGL::EGL OpenGL::OpenGL)
endif()
