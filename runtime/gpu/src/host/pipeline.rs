//! An interpreter or a baked piece of a program, compiled by the driver.

use wgpu::BufferBindingType::{Storage, Uniform};

use super::error::catching;
use super::{Gpu, GpuError};
use crate::Mode;

#[derive(Clone, Debug)]
pub struct Pipeline {
    pub compute: wgpu::ComputePipeline,
    pub bindings: wgpu::BindGroupLayout,
}

impl Pipeline {
    /// `source` is the text of an `Interpreter` of this mode, or in the shared one of a `Flow`.
    pub fn compile(gpu: &Gpu, mode: Mode, source: &str) -> Result<Self, GpuError> {
        catching(gpu.device(), || Ok(Self::new(gpu.device(), mode, source)))
    }

    fn new(device: &wgpu::Device, mode: Mode, source: &str) -> Self {
        let label = Some("fmag");
        let descriptor = wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        };
        let checks = wgpu::ShaderRuntimeChecks::unchecked();
        // SAFETY: the shader runs only what `Encoded` or `Flow` made from validated programs, on
        // buffers whose sizes `Batch` has checked, and it checks the program indices itself. So its
        // loops end and its indices are in range. The checks would cost a tenth of its speed.
        let module = unsafe { device.create_shader_module_trusted(descriptor, checks) };
        let bindings = bindings(device, mode);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&bindings)],
            immediate_size: 0,
        });
        let compute = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&layout),
            module: &module,
            entry_point: None,
            compilation_options: wgpu::PipelineCompilationOptions {
                // No result depends on a slot that the same thread has not written.
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Self { compute, bindings }
    }
}

/// The dispatch, code, table, inputs, outputs, scratch and, for each lane, the program indices.
fn bindings(device: &wgpu::Device, mode: Mode) -> wgpu::BindGroupLayout {
    let [read, write] = [true, false].map(|read_only| Storage { read_only });
    let types: &[_] = match mode {
        Mode::Shared => &[Uniform, Uniform, read, read, write, write],
        Mode::PerLane => &[Uniform, read, read, read, write, write, read],
    };
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset: ty == Uniform,
            min_binding_size: None,
        },
        count: None,
    };
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("fmag"),
        entries: &Vec::from_iter((0..).zip(types).map(entry)),
    })
}
