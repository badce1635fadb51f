//! The plugin in apps without a window, on a real Vulkan driver with validation.

mod animation;
mod assets;
mod command;
mod faults;
mod game;
mod hierarchy;
mod joints;
mod measures;
mod observers;
mod order;
mod picking;
mod sweeps;
