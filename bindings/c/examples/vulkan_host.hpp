// The Vulkan objects that any engine has. Only the two marked places know of occlide.
#pragma once

#include <occlide.h>
#include <vulkan/vulkan.h>

#include <array>
#include <cstdio>
#include <cstdlib>

inline void must(VkResult result) {
    if (result < 0) {
        std::fprintf(stderr, "Vulkan failed with %d\n", result);
        std::exit(2);
    }
}

inline void must(OcclideStatus status) {
    if (status != OCCLIDE_STATUS_OK) {
        std::fprintf(stderr, "occlide gave %d: %s\n", status, occlide_last_error());
        std::exit(2);
    }
}

// A zeroed Vulkan struct of a type.
template <typename T> T described(VkStructureType type) {
    T info{};
    info.sType = type;
    return info;
}

struct MappedBuffer {
    VkBuffer buffer;
    VkDeviceMemory memory;
    void *bytes;
};

struct Frame {
    VkCommandBuffer commands;
    VkFence fence;
    MappedBuffer scratch;
};

class VulkanHost {
  public:
    static constexpr uint32_t frames_in_flight = 2;
    static constexpr VkDeviceSize scratch_bytes = 4096;

    OcclideDetectorDef handles = occlide_default_detector_def();
    VkDevice device;
    VkQueue queue;
    std::array<Frame, frames_in_flight> frames;

    VulkanHost() {
        auto application = described<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
        application.apiVersion = VK_API_VERSION_1_2;
        auto info = described<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
        info.pApplicationInfo = &application;
        must(vkCreateInstance(&info, nullptr, &instance));
        uint32_t one = 1;
        must(vkEnumeratePhysicalDevices(instance, &one, &physical_device));

        // occlide: ask before creating the device. The error names whatever is lacking.
        handles.get_instance_proc_addr = reinterpret_cast<PFN_vkVoidFunction>(vkGetInstanceProcAddr);
        handles.instance = instance;
        handles.api_version = application.apiVersion;
        handles.physical_device = physical_device;
        handles.frames_in_flight = frames_in_flight;
        must(occlide_check_gpu(&handles, &handles.features));

        create_device();
        create_frames();
    }

    VulkanHost(const VulkanHost &) = delete;
    VulkanHost &operator=(const VulkanHost &) = delete;

    ~VulkanHost() {
        for (const Frame &frame : frames) {
            vkDestroyFence(device, frame.fence, nullptr);
            destroy(frame.scratch);
        }
        vkDestroyCommandPool(device, pool, nullptr);
        vkDestroyDevice(device, nullptr);
        vkDestroyInstance(instance, nullptr);
    }

    // The frame's last use must have run.
    void begin(const Frame &frame) const {
        const auto info = described<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
        must(vkBeginCommandBuffer(frame.commands, &info));
    }

    // What the frame copies into its scratch buffer can be read after `wait`.
    void submit(const Frame &frame) const {
        auto barrier = described<VkMemoryBarrier>(VK_STRUCTURE_TYPE_MEMORY_BARRIER);
        barrier.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
        barrier.dstAccessMask = VK_ACCESS_HOST_READ_BIT;
        vkCmdPipelineBarrier(frame.commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier,
                             0, nullptr, 0, nullptr);
        must(vkEndCommandBuffer(frame.commands));
        auto batch = described<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
        batch.commandBufferCount = 1;
        batch.pCommandBuffers = &frame.commands;
        must(vkResetFences(device, 1, &frame.fence));
        must(vkQueueSubmit(queue, 1, &batch, frame.fence));
    }

    void wait(const Frame &frame) const { must(vkWaitForFences(device, 1, &frame.fence, VK_TRUE, UINT64_MAX)); }

  private:
    VkInstance instance;
    VkPhysicalDevice physical_device = VK_NULL_HANDLE;
    VkCommandPool pool;

    void create_device() {
        const float priority = 1;
        auto queues = described<VkDeviceQueueCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO);
        queues.queueFamilyIndex = handles.queue_family;
        queues.queueCount = 1;
        queues.pQueuePriorities = &priority;
        // occlide: enable the optional feature that it has found.
        VkPhysicalDeviceFeatures features{};
        features.occlusionQueryPrecise = (handles.features & OCCLIDE_FEATURE_OCCLUSION_QUERY_PRECISE) != 0;
        auto info = described<VkDeviceCreateInfo>(VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO);
        info.queueCreateInfoCount = 1;
        info.pQueueCreateInfos = &queues;
        info.pEnabledFeatures = &features;
        must(vkCreateDevice(physical_device, &info, nullptr, &device));
        vkGetDeviceQueue(device, handles.queue_family, 0, &queue);
        handles.device = device;
    }

    void create_frames() {
        auto info = described<VkCommandPoolCreateInfo>(VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO);
        info.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT;
        info.queueFamilyIndex = handles.queue_family;
        must(vkCreateCommandPool(device, &info, nullptr, &pool));
        auto commands = described<VkCommandBufferAllocateInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO);
        commands.commandPool = pool;
        commands.commandBufferCount = 1;
        const auto fence = described<VkFenceCreateInfo>(VK_STRUCTURE_TYPE_FENCE_CREATE_INFO);
        for (Frame &frame : frames) {
            must(vkAllocateCommandBuffers(device, &commands, &frame.commands));
            must(vkCreateFence(device, &fence, nullptr, &frame.fence));
            frame.scratch = create_scratch();
        }
    }

    MappedBuffer create_scratch() const {
        MappedBuffer made{};
        auto info = described<VkBufferCreateInfo>(VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO);
        info.size = scratch_bytes;
        info.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
        must(vkCreateBuffer(device, &info, nullptr, &made.buffer));
        VkMemoryRequirements needs;
        vkGetBufferMemoryRequirements(device, made.buffer, &needs);
        VkPhysicalDeviceMemoryProperties offered;
        vkGetPhysicalDeviceMemoryProperties(physical_device, &offered);

        // Vulkan promises every buffer a type of memory that has both.
        const VkMemoryPropertyFlags mapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        uint32_t type = 0;
        while (!(needs.memoryTypeBits >> type & 1) || (offered.memoryTypes[type].propertyFlags & mapped) != mapped) {
            type++;
        }
        auto memory = described<VkMemoryAllocateInfo>(VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO);
        memory.allocationSize = needs.size;
        memory.memoryTypeIndex = type;
        must(vkAllocateMemory(device, &memory, nullptr, &made.memory));
        must(vkBindBufferMemory(device, made.buffer, made.memory, 0));
        must(vkMapMemory(device, made.memory, 0, VK_WHOLE_SIZE, 0, &made.bytes));
        return made;
    }

    void destroy(const MappedBuffer &buffer) const {
        vkDestroyBuffer(device, buffer.buffer, nullptr);
        vkFreeMemory(device, buffer.memory, nullptr);
    }
};
