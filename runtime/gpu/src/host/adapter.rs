//! Finding the system's adapters.

use wgpu::DeviceType;

use super::{Gpu, GpuError};

/// The first adapter that `accept` passes, trying real GPUs first. Failing that, the first error.
///
/// As elsewhere in wgpu, `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` narrow the choice.
pub fn find(accept: impl Fn(&Gpu) -> Result<(), GpuError>) -> Result<Gpu, GpuError> {
    let mut first_error = None;
    for adapter in adapters()? {
        match open(&adapter).and_then(|gpu| accept(&gpu).map(|()| gpu)) {
            Ok(gpu) => return Ok(gpu),
            Err(error) => first_error.get_or_insert(error),
        };
    }
    Err(first_error.unwrap_or(GpuError::NoAdapter))
}

fn adapters() -> Result<Vec<wgpu::Adapter>, GpuError> {
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let instance = wgpu::Instance::new(descriptor.with_env());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    if let Ok(wanted) = std::env::var("WGPU_BACKEND")
        && adapters.is_empty()
    {
        return Err(GpuError::NoSuchBackend { wanted });
    }
    adapters.sort_by_key(|adapter| match adapter.get_info().device_type {
        DeviceType::DiscreteGpu => 0,
        DeviceType::IntegratedGpu => 1,
        DeviceType::VirtualGpu | DeviceType::Other => 2,
        DeviceType::Cpu => 3,
    });
    if let Ok(wanted) = std::env::var("WGPU_ADAPTER_NAME")
        && !adapters.is_empty()
    {
        let name = |adapter: &wgpu::Adapter| adapter.get_info().name;
        let found = adapters.iter().map(name).collect();
        adapters.retain(|adapter| {
            name(adapter)
                .to_lowercase()
                .contains(&wanted.to_lowercase())
        });
        if adapters.is_empty() {
            return Err(GpuError::NoSuchAdapter { wanted, found });
        }
    }
    Ok(adapters)
}

fn open(adapter: &wgpu::Adapter) -> Result<Gpu, GpuError> {
    let descriptor = wgpu::DeviceDescriptor {
        label: Some("fmag"),
        required_limits: adapter.limits(),
        ..Default::default()
    };
    let request = pollster::block_on(adapter.request_device(&descriptor));
    let (device, queue) = request.map_err(GpuError::device)?;
    Ok(Gpu::unchecked(device, queue))
}
