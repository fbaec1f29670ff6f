#include "window.h"

#include <SDL_vulkan.h>

#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const char* what) {
    if (!holds) {
        fprintf(stderr, "%s failed. %s\n", what, SDL_GetError());
        exit(1);
    }
}

#define CHECK(call) require((call) >= VK_SUCCESS, #call)

static void create_instance(Window* window) {
    const char* extensions[16];
    unsigned count = SDL_arraysize(extensions);
    require(SDL_Vulkan_GetInstanceExtensions(window->sdl, &count, extensions), "Listing Vulkan's extensions");
    const VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2};
    const VkInstanceCreateInfo info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application,
                                       .enabledExtensionCount = count, .ppEnabledExtensionNames = extensions};
    CHECK(vkCreateInstance(&info, nullptr, &window->instance));
    require(SDL_Vulkan_CreateSurface(window->sdl, window->instance, &window->surface), "Creating the surface");
}

static bool choose_queue(Window* window) {
    VkPhysicalDevice devices[16];
    uint32_t device_count = SDL_arraysize(devices);
    CHECK(vkEnumeratePhysicalDevices(window->instance, &device_count, devices));
    for (uint32_t device = 0; device < device_count; ++device) {
        VkQueueFamilyProperties families[16];
        uint32_t family_count = SDL_arraysize(families);
        vkGetPhysicalDeviceQueueFamilyProperties(devices[device], &family_count, families);
        for (uint32_t family = 0; family < family_count; ++family) {
            const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
            VkBool32 presents = VK_FALSE;
            CHECK(vkGetPhysicalDeviceSurfaceSupportKHR(devices[device], family, window->surface, &presents));
            if (presents && (families[family].queueFlags & needed) == needed) {
                window->physical_device = devices[device];
                window->queue_family = family;
                return true;
            }
        }
    }
    return false;
}

static void create_device(Window* window) {
    require(choose_queue(window), "Finding a device that can draw to the window");
    const float priority = 1;
    const char* extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    const VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                           .queueFamilyIndex = window->queue_family, .queueCount = 1,
                                           .pQueuePriorities = &priority};
    const VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                                     .pQueueCreateInfos = &queue, .enabledExtensionCount = 1,
                                     .ppEnabledExtensionNames = &extension};
    CHECK(vkCreateDevice(window->physical_device, &info, nullptr, &window->device));
    vkGetDeviceQueue(window->device, window->queue_family, 0, &window->queue);
}

static VkFormat choose_format(const Window* window) {
    VkSurfaceFormatKHR formats[64];
    uint32_t count = SDL_arraysize(formats);
    CHECK(vkGetPhysicalDeviceSurfaceFormatsKHR(window->physical_device, window->surface, &count, formats));
    for (uint32_t i = 0; i < count; ++i) {
        if (formats[i].format == VK_FORMAT_B8G8R8A8_UNORM || formats[i].format == VK_FORMAT_R8G8B8A8_UNORM) {
            return formats[i].format;
        }
    }
    require(false, "Finding an 8-bit format for the window");
    return VK_FORMAT_UNDEFINED;
}

static void create_pass(Window* window) {
    const VkAttachmentDescription attachment = {.format = window->format,
                                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                                .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                                .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    const VkAttachmentReference color = {0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
    const VkSubpassDescription subpass = {.colorAttachmentCount = 1, .pColorAttachments = &color};
    const VkSubpassDependency after_acquiring = {.srcSubpass = VK_SUBPASS_EXTERNAL,
                                                 .srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                                 .dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                                                 .dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    const VkRenderPassCreateInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                         .attachmentCount = 1,
                                         .pAttachments = &attachment,
                                         .subpassCount = 1,
                                         .pSubpasses = &subpass,
                                         .dependencyCount = 1,
                                         .pDependencies = &after_acquiring};
    CHECK(vkCreateRenderPass(window->device, &info, nullptr, &window->pass));
}

static VkSemaphore create_semaphore(const Window* window) {
    const VkSemaphoreCreateInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore semaphore = VK_NULL_HANDLE;
    CHECK(vkCreateSemaphore(window->device, &info, nullptr, &semaphore));
    return semaphore;
}

static SwapchainImage wrap_image(const Window* window, VkImage image) {
    SwapchainImage wrapped = {.image = image, .rendered = create_semaphore(window)};
    const VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image,
                                        .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = window->format,
                                        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    CHECK(vkCreateImageView(window->device, &view, nullptr, &wrapped.view));
    const VkFramebufferCreateInfo framebuffer = {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                 .renderPass = window->pass,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &wrapped.view,
                                                 .width = window->extent.width,
                                                 .height = window->extent.height,
                                                 .layers = 1};
    CHECK(vkCreateFramebuffer(window->device, &framebuffer, nullptr, &wrapped.framebuffer));
    return wrapped;
}

/// A minimised window gets none.
static void create_swapchain(Window* window) {
    VkSurfaceCapabilitiesKHR surface;
    CHECK(vkGetPhysicalDeviceSurfaceCapabilitiesKHR(window->physical_device, window->surface, &surface));
    int width = 0;
    int height = 0;
    SDL_Vulkan_GetDrawableSize(window->sdl, &width, &height);
    window->extent = surface.currentExtent.width != UINT32_MAX ? surface.currentExtent : (VkExtent2D){width, height};
    if (window->extent.width == 0 || window->extent.height == 0) {
        return;
    }
    const VkSwapchainCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                                           .surface = window->surface,
                                           .minImageCount = surface.minImageCount,
                                           .imageFormat = window->format,
                                           .imageExtent = window->extent,
                                           .imageArrayLayers = 1,
                                           .imageUsage = window->usage,
                                           .preTransform = surface.currentTransform,
                                           .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                                           .presentMode = VK_PRESENT_MODE_FIFO_KHR};
    CHECK(vkCreateSwapchainKHR(window->device, &info, nullptr, &window->swapchain));
    CHECK(vkGetSwapchainImagesKHR(window->device, window->swapchain, &window->image_count, nullptr));
    require(window->image_count <= MAX_SWAPCHAIN_IMAGES, "Fitting the swapchain's images");
    VkImage images[MAX_SWAPCHAIN_IMAGES];
    CHECK(vkGetSwapchainImagesKHR(window->device, window->swapchain, &window->image_count, images));
    for (uint32_t i = 0; i < window->image_count; ++i) {
        window->images[i] = wrap_image(window, images[i]);
    }
}

static void destroy_swapchain(Window* window) {
    CHECK(vkQueueWaitIdle(window->queue));
    for (uint32_t i = 0; i < window->image_count; ++i) {
        vkDestroyFramebuffer(window->device, window->images[i].framebuffer, nullptr);
        vkDestroyImageView(window->device, window->images[i].view, nullptr);
        vkDestroySemaphore(window->device, window->images[i].rendered, nullptr);
    }
    vkDestroySwapchainKHR(window->device, window->swapchain, nullptr);
    window->swapchain = VK_NULL_HANDLE;
    window->image_count = 0;
}

Window open_window(const char* title, int width, int height) {
    Window window = {.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    require(SDL_Init(SDL_INIT_VIDEO) == 0, "Starting SDL");
    window.sdl =
        SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height, SDL_WINDOW_VULKAN);
    require(window.sdl != nullptr, "Opening the window");
    create_instance(&window);
    create_device(&window);
    window.format = choose_format(&window);
    create_pass(&window);
    create_swapchain(&window);

    const VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = window.queue_family};
    CHECK(vkCreateCommandPool(window.device, &pool, nullptr, &window.pool));
    const VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                                  .commandPool = window.pool, .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(window.device, &commands, &window.commands));
    const VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    CHECK(vkCreateFence(window.device, &fence, nullptr, &window.finished));
    window.acquired = create_semaphore(&window);
    return window;
}

void close_window(Window* window) {
    destroy_swapchain(window);
    vkDestroySemaphore(window->device, window->acquired, nullptr);
    vkDestroyFence(window->device, window->finished, nullptr);
    vkDestroyCommandPool(window->device, window->pool, nullptr);
    vkDestroyRenderPass(window->device, window->pass, nullptr);
    vkDestroyDevice(window->device, nullptr);
    vkDestroySurfaceKHR(window->instance, window->surface, nullptr);
    vkDestroyInstance(window->instance, nullptr);
    SDL_DestroyWindow(window->sdl);
    SDL_Quit();
}

/// Whether the swapchain still suits the window. If not, it is gone.
static bool keep_swapchain(Window* window, VkResult result) {
    if (result == VK_ERROR_OUT_OF_DATE_KHR) {
        destroy_swapchain(window);
        return false;
    }
    require(result >= VK_SUCCESS, "Using the swapchain");
    return true;
}

bool begin_frame(Window* window) {
    if (window->swapchain == VK_NULL_HANDLE) {
        create_swapchain(window);
    }
    CHECK(vkWaitForFences(window->device, 1, &window->finished, VK_TRUE, UINT64_MAX));
    if (window->swapchain == VK_NULL_HANDLE ||
        !keep_swapchain(window, vkAcquireNextImageKHR(window->device, window->swapchain, UINT64_MAX, window->acquired,
                                                      VK_NULL_HANDLE, &window->current))) {
        return false;
    }
    CHECK(vkResetFences(window->device, 1, &window->finished));
    CHECK(vkResetCommandPool(window->device, window->pool, 0));
    const VkCommandBufferBeginInfo info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                           .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    CHECK(vkBeginCommandBuffer(window->commands, &info));
    return true;
}

void draw_box(const Window* window, VkClearColorValue background, VkClearColorValue color, VkRect2D box) {
    const VkClearValue clear = {.color = background};
    const VkRenderPassBeginInfo pass = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                        .renderPass = window->pass,
                                        .framebuffer = window->images[window->current].framebuffer,
                                        .renderArea.extent = window->extent,
                                        .clearValueCount = 1,
                                        .pClearValues = &clear};
    vkCmdBeginRenderPass(window->commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
    const VkClearAttachment fill = {VK_IMAGE_ASPECT_COLOR_BIT, 0, {.color = color}};
    const VkClearRect area = {box, 0, 1};
    vkCmdClearAttachments(window->commands, 1, &fill, 1, &area);
    vkCmdEndRenderPass(window->commands);
}

void submit_and_present(Window* window) {
    CHECK(vkEndCommandBuffer(window->commands));
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSemaphore* rendered = &window->images[window->current].rendered;
    const VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                 .waitSemaphoreCount = 1,
                                 .pWaitSemaphores = &window->acquired,
                                 .pWaitDstStageMask = &stage,
                                 .commandBufferCount = 1,
                                 .pCommandBuffers = &window->commands,
                                 .signalSemaphoreCount = 1,
                                 .pSignalSemaphores = rendered};
    CHECK(vkQueueSubmit(window->queue, 1, &submit, window->finished));
    const VkPresentInfoKHR present = {.sType = VK_STRUCTURE_TYPE_PRESENT_INFO_KHR,
                                      .waitSemaphoreCount = 1,
                                      .pWaitSemaphores = rendered,
                                      .swapchainCount = 1,
                                      .pSwapchains = &window->swapchain,
                                      .pImageIndices = &window->current};
    keep_swapchain(window, vkQueuePresentKHR(window->queue, &present));
}
