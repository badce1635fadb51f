//! A window's surface, and the images that are shown on it.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use ash::vk;
use occlide::unstable::gpu::{Context, Gpu, Instance, Owned, failed};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use winit::window::Window;

/// A hidden window may never give an image, and its events must still be handled.
const ACQUIRE_NANOSECONDS: u64 = 100_000_000;

pub struct Surface {
    pub handle: vk::SurfaceKHR,
    functions: ash::khr::surface::Instance,
    pub instance: Arc<Instance>,
    _window: Arc<Window>,
}

impl Surface {
    /// Creates an instance that can present to the window, and the window's surface in it.
    pub fn new(window: &Arc<Window>, validation: bool) -> Result<Self> {
        let display = window.display_handle()?.as_raw();
        let raw = window.window_handle()?.as_raw();
        let names = ash_window::enumerate_required_extensions(display)
            .context("Vulkan cannot present to this kind of display")?;
        // SAFETY: these are static C strings.
        let names = names
            .iter()
            .map(|&name| unsafe { std::ffi::CStr::from_ptr(name) });
        let instance = Arc::new(Instance::new(&names.collect::<Vec<_>>(), validation)?);
        // SAFETY: the instance has the extensions, and the surface keeps it and the window alive.
        let handle = unsafe {
            ash_window::create_surface(instance.entry(), instance.raw(), display, raw, None)
        };
        Ok(Self {
            handle: handle.map_err(failed("vkCreateSurfaceKHR"))?,
            functions: ash::khr::surface::Instance::new(instance.entry(), instance.raw()),
            instance,
            _window: window.clone(),
        })
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: a swapchain keeps its surface alive, so none is left.
        unsafe { self.functions.destroy_surface(self.handle, None) };
    }
}

/// Images of one size. Drop it only while the device is idle.
pub struct Swapchain {
    handle: vk::SwapchainKHR,
    pub size: vk::Extent2D,
    /// Each image, and the semaphore that its presentation waits for.
    pub images: Vec<(vk::Image, Owned<vk::Semaphore>)>,
    /// Whether it no longer suits the surface.
    pub is_stale: bool,
    functions: ash::khr::swapchain::Device,
    context: Arc<Context>,
    _surface: Arc<Surface>,
}

impl Swapchain {
    /// There is none while the surface has no area. It must have no other swapchain.
    pub fn new(
        context: &Arc<Context>,
        gpu: &Arc<Gpu>,
        surface: &Arc<Surface>,
        window_size: vk::Extent2D,
    ) -> Result<Option<Self>> {
        let queries = &surface.functions;
        let device = context.physical_device;
        // SAFETY: the surface and the physical device are of one instance.
        let (offered, formats) = unsafe {
            (
                queries.get_physical_device_surface_capabilities(device, surface.handle),
                queries.get_physical_device_surface_formats(device, surface.handle),
            )
        };
        let offered = offered.map_err(failed("vkGetPhysicalDeviceSurfaceCapabilitiesKHR"))?;
        let formats = formats.map_err(failed("vkGetPhysicalDeviceSurfaceFormatsKHR"))?;
        // The canvas holds colours as they are displayed, so they must not be encoded again.
        let is_plain = |one: &&vk::SurfaceFormatKHR| {
            [vk::Format::B8G8R8A8_UNORM, vk::Format::R8G8B8A8_UNORM].contains(&one.format)
                && one.color_space == vk::ColorSpaceKHR::SRGB_NONLINEAR
        };
        let usage = vk::ImageUsageFlags::TRANSFER_DST;
        let format = (formats.iter().find(is_plain))
            .filter(|_| offered.supported_usage_flags.contains(usage))
            .context("the display offers no 8-bit images that can be copied to")?;
        let (least, most) = (offered.min_image_extent, offered.max_image_extent);
        let size = vk::Extent2D {
            width: window_size.width.max(least.width).min(most.width),
            height: window_size.height.max(least.height).min(most.height),
        };
        if size.width == 0 || size.height == 0 {
            return Ok(None);
        }

        let most_images = Some(offered.max_image_count).filter(|&most| most > 0);
        // Our pictures are upright, so turning them for a turned screen is left to the display.
        let upright = vk::SurfaceTransformFlagsKHR::IDENTITY;
        let transform = match offered.supported_transforms.contains(upright) {
            true => upright,
            false => offered.current_transform,
        };
        let alphas = offered.supported_composite_alpha.as_raw();
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.handle)
            .min_image_count((offered.min_image_count + 1).min(most_images.unwrap_or(u32::MAX)))
            .image_format(format.format)
            .image_color_space(format.color_space)
            .image_extent(size)
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(transform)
            // The lowest bit is opaque, where that is offered.
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(
                1 << alphas.trailing_zeros(),
            ))
            .present_mode(vk::PresentModeKHR::FIFO)
            .clipped(true);
        let functions = ash::khr::swapchain::Device::new(context.instance.raw(), &context.device);
        // SAFETY: the surface offers all that `info` asks for.
        let handle = match unsafe { functions.create_swapchain(&info, None) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => return Ok(None),
            created => created.map_err(failed("vkCreateSwapchainKHR"))?,
        };
        // SAFETY: the object is new, and this device's.
        unsafe { gpu.name(handle, "window") };
        let mut swapchain = Self {
            handle,
            size,
            images: Vec::new(),
            is_stale: false,
            functions,
            context: context.clone(),
            _surface: surface.clone(),
        };
        // SAFETY: the swapchain is alive.
        let images = unsafe { swapchain.functions.get_swapchain_images(handle) };
        for image in images.map_err(failed("vkGetSwapchainImagesKHR"))? {
            // SAFETY: the object is new, and this device's.
            unsafe { gpu.name(image, "window") };
            (swapchain.images).push((image, semaphore(gpu, "drawn")?));
        }
        Ok(Some(swapchain))
    }

    /// The index of the next image, if one is to be had. `acquired` is signalled when it is free.
    ///
    /// # Safety
    /// The semaphore must be unsignalled, with nothing pending on it.
    pub unsafe fn acquire(&mut self, acquired: vk::Semaphore) -> Result<Option<usize>> {
        let handle = self.handle;
        let fence = vk::Fence::null();
        // SAFETY: the caller vouches for the semaphore.
        match unsafe {
            (self.functions).acquire_next_image(handle, ACQUIRE_NANOSECONDS, acquired, fence)
        } {
            Ok((index, is_suboptimal)) => {
                self.is_stale |= is_suboptimal;
                return Ok(Some(index as usize));
            }
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.is_stale = true,
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => {}
            Err(error) => return Err(failed("vkAcquireNextImageKHR")(error).into()),
        }
        Ok(None)
    }

    /// # Safety
    /// The image must have been acquired, and commands submitted that signal its semaphore and
    /// leave it in the layout for presenting. No other thread may use the queue.
    pub unsafe fn present(&mut self, index: usize) -> Result<()> {
        let drawn = [*self.images[index].1];
        let handles = [self.handle];
        let indices = [index as u32];
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&drawn)
            .swapchains(&handles)
            .image_indices(&indices);
        // SAFETY: the caller vouches for all of it.
        self.is_stale |= match unsafe { self.functions.queue_present(self.context.queue, &info) } {
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => true,
            is_suboptimal => is_suboptimal.map_err(failed("vkQueuePresentKHR"))?,
        };
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // SAFETY: the device is idle.
        unsafe { self.functions.destroy_swapchain(self.handle, None) };
    }
}

/// A binary semaphore.
pub fn semaphore(gpu: &Arc<Gpu>, name: &str) -> occlide::Result<Owned<vk::Semaphore>> {
    // SAFETY: the description is valid, and the new handle has no other owner.
    unsafe { gpu.own(name, gpu.device.create_semaphore(&Default::default(), None)) }
}
