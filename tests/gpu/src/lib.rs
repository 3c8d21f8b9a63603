//! What an application would do with a device of its own: make buffers, and run any shader.
//! The GPU tests and the benchmarks share it.

#![allow(unsafe_code, reason = "it builds shaders that wgpu does not check")]

use std::io::ErrorKind;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use fmag_gpu::shader::Language;
use fmag_gpu::wgpu::util::DeviceExt;
use fmag_gpu::wgpu::{self, Buffer, BufferUsages, CommandEncoder};
use fmag_gpu::{Batch, Gpu};

/// A device on the adapter that the engine would choose.
pub struct Application {
    /// The engine's view of the device.
    pub gpu: Gpu,
}

/// A compute pipeline with one bind group.
pub struct Kernel(wgpu::ComputePipeline);

impl Application {
    /// Opens a device with the limits that `choose` makes of the adapter's.
    pub fn open(choose: impl FnOnce(wgpu::Limits) -> wgpu::Limits) -> Result<Self> {
        let chosen = Gpu::new()?.device().adapter_info();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapters = pollster::block_on(instance.enumerate_adapters(chosen.backend.into()));
        let adapter = adapters.iter().find(|other| other.get_info() == chosen);
        let adapter = adapter.context("the adapter has gone")?;
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & wgpu::Features::PASSTHROUGH_SHADERS,
            required_limits: choose(adapter.limits()),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let gpu = Gpu::with_device(&device, &queue)?;
        Ok(Self { gpu })
    }

    /// A buffer that can be bound in any way, and read.
    pub fn buffer<T: bytemuck::Pod>(&self, contents: &[T]) -> Buffer {
        let descriptor = wgpu::util::BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(contents),
            usage: BufferUsages::STORAGE
                | BufferUsages::UNIFORM
                | BufferUsages::COPY_SRC
                | BufferUsages::COPY_DST,
        };
        self.gpu.device().create_buffer_init(&descriptor)
    }

    /// Submits what `record` records, and waits for it.
    pub fn submit(&self, record: impl FnOnce(&mut CommandEncoder) -> Result<()>) -> Result<()> {
        let device = self.gpu.device();
        let mut encoder = device.create_command_encoder(&Default::default());
        record(&mut encoder)?;
        self.gpu.queue().submit([encoder.finish()]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(())
    }

    /// Copies `count` values from a buffer, from value `first` on.
    pub fn read(&self, buffer: &Buffer, first: usize, count: usize) -> Result<Vec<f32>> {
        let [offset, size] = [first, count].map(|values| (values * size_of::<f32>()) as u64);
        let copy = self.gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        self.submit(|encoder| {
            encoder.copy_buffer_to_buffer(buffer, offset, &copy, 0, size);
            encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., drop);
            Ok(())
        })?;
        Ok(bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..)?))
    }

    /// Compiles WGSL with all of wgpu's checks.
    pub fn wgsl(&self, source: &str) -> Kernel {
        let module = self.gpu.device().create_shader_module(describe(source));
        self.kernel(&module, None, true)
    }

    /// Compiles WGSL as the engine does its own, for a fair race.
    ///
    /// # Safety
    /// The shader's loops must end, and its indices must stay in range.
    pub unsafe fn trusted_wgsl(&self, source: &str) -> Kernel {
        let (device, checks) = (self.gpu.device(), wgpu::ShaderRuntimeChecks::unchecked());
        // SAFETY: the caller's promise.
        let module = unsafe { device.create_shader_module_trusted(describe(source), checks) };
        self.kernel(&module, None, false)
    }

    /// Hands the driver the SPIR-V of a shader with 64 threads and `bindings` storage buffers.
    /// `None` if the device is not a Vulkan one.
    ///
    /// # Safety
    /// As for [`Self::trusted_wgsl`].
    pub unsafe fn spirv(&self, words: &[u32], bindings: u32) -> Option<Kernel> {
        let device = self.gpu.device();
        if device.adapter_info().backend != wgpu::Backend::Vulkan {
            return None;
        }
        let entry_points = [wgpu::PassthroughShaderEntryPoint {
            name: "main".into(),
            workgroup_size: (64, 1, 1),
        }];
        let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
            entry_points: entry_points.as_slice().into(),
            spirv: Some(words.into()),
            ..Default::default()
        };
        // SAFETY: the caller's promise.
        let module = unsafe { device.create_shader_module_passthrough(descriptor) };
        let storage = |binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: false },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &Vec::from_iter((0..bindings).map(storage)),
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&group)],
            ..Default::default()
        });
        Some(self.kernel(&module, Some(&layout), false))
    }

    fn kernel(
        &self,
        module: &wgpu::ShaderModule,
        layout: Option<&wgpu::PipelineLayout>,
        zero_initialize_workgroup_memory: bool,
    ) -> Kernel {
        let descriptor = wgpu::ComputePipelineDescriptor {
            label: None,
            layout,
            module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[],
                zero_initialize_workgroup_memory,
            },
            cache: None,
        };
        Kernel(self.gpu.device().create_compute_pipeline(&descriptor))
    }

    /// Records a dispatch of `groups` workgroups in x and y, with `buffers` bound from 0 on.
    pub fn dispatch(
        &self,
        encoder: &mut CommandEncoder,
        kernel: &Kernel,
        buffers: &[&Buffer],
        groups: [u32; 2],
    ) {
        let entries = (0..).zip(buffers).map(|(binding, buffer)| {
            let resource = buffer.as_entire_binding();
            wgpu::BindGroupEntry { binding, resource }
        });
        let group = (self.gpu.device()).create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &kernel.0.get_bind_group_layout(0),
            entries: &Vec::from_iter(entries),
        });
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&kernel.0);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(groups[0], groups[1], 1);
    }
}

fn describe(wgsl: &str) -> wgpu::ShaderModuleDescriptor<'_> {
    wgpu::ShaderModuleDescriptor {
        label: None,
        source: wgpu::ShaderSource::Wgsl(wgsl.into()),
    }
}

/// Rows of `width` values, as the columns of a [`Batch`].
pub fn columns(rows: &[f32], width: usize) -> Vec<f32> {
    let length = Batch::column_length(rows.len() / width);
    let value = |at: usize| rows.get(at % length * width + at / length).copied();
    Vec::from_iter((0..length * width).map(|at| value(at).unwrap_or(0.0)))
}

/// Compiles a GLSL or HLSL compute shader to SPIR-V. `None` if glslang is not on the `PATH`.
pub fn glslang(language: Language, source: &str) -> Result<Option<Vec<u32>>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("shader.comp"), source)?;
    for name in ["glslang", "glslangValidator"] {
        let mut command = Command::new(name);
        command.args(["-V", "shader.comp", "-o", "shader.spv"]);
        if language == Language::Hlsl {
            command.args(["-D", "-e", "main"]);
        }
        let output = match command.current_dir(&folder).output() {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            other => other?,
        };
        let messages = String::from_utf8_lossy(&output.stdout);
        ensure!(output.status.success(), "{name} failed:\n{messages}");
        let bytes = std::fs::read(folder.path().join("shader.spv"))?;
        return Ok(Some(bytemuck::pod_collect_to_vec(&bytes)));
    }
    Ok(None)
}
