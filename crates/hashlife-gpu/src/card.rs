//! One open device of wgpu: its memory, its programs, and the way that work is handed in and fetched.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, mpsc};
use std::time::Duration;

use ahash::AHashMap;
use hashlife_core::{Error, Result};
use pollster::block_on;
use wgpu::{Buffer, BufferUsages, CommandEncoder, ComputePass, ComputePipeline, DeviceType};

/// No work that is handed in takes nearly so long, unless the device hangs.
const PATIENCE: Duration = Duration::from_secs(120);
const MOST_PROGRAMS: usize = 64;
/// A dispatch has this many workgroups in a row, and as many rows as it needs.
pub(crate) const ROW_OF_GROUPS: u32 = 1 << 15;

/// The kinds of device, from the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Software,
    /// It shares the computer's memory.
    Integrated,
    Discrete,
}

pub(crate) struct Card {
    pub name: String,
    pub kind: Kind,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The first thing that went wrong. It is not used after that.
    fault: Arc<OnceLock<String>>,
    /// Held while a mailbox is read, since wgpu panics if the device is destroyed then.
    reading: RwLock<()>,
    /// By source and entry point.
    programs: Mutex<AHashMap<(String, &'static str), ComputePipeline>>,
}

/// The buffers of some programs. Binding 0 holds their parameters, and the others are storage.
pub(crate) struct Bindings {
    layout: wgpu::PipelineLayout,
    group: wgpu::BindGroup,
}

/// Work that has been handed in, with the words that it is to bring back.
pub(crate) struct Pending {
    submission: Option<wgpu::SubmissionIndex>,
    mailbox: Buffer,
    bytes: u64,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Card {
    /// The best device of at least the `least` kind. Processes spread over several that are as good.
    pub fn open(least: Kind) -> Option<Self> {
        let mut settings = wgpu::InstanceDescriptor::new_without_display_handle();
        (settings.backends, settings.flags) = (wgpu::Backends::PRIMARY, wgpu::InstanceFlags::empty());
        // A screen, and other processes, need some of the card's memory too.
        settings.memory_budget_thresholds.for_resource_creation = Some(85);
        let mut adapters = block_on(wgpu::Instance::new(settings).enumerate_adapters(wgpu::Backends::PRIMARY));
        // Windows lists a card twice, and its built-in compiler for DirectX is slow.
        let rank = |info: wgpu::AdapterInfo| (kind_of(&info), info.backend != wgpu::Backend::Dx12);
        let best = adapters.iter().map(|adapter| rank(adapter.get_info())).max().filter(|best| best.0 >= least)?;
        adapters.retain(|adapter| rank(adapter.get_info()) == best);
        let adapter = &adapters[std::process::id() as usize % adapters.len()];
        let settings = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = block_on(adapter.request_device(&settings)).ok()?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&fault), Arc::clone(&fault));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |reason, text| drop(on_loss.set(format!("{reason:?} {text}"))));
        let (reading, programs) = Default::default();
        Some(Self { name: adapter.get_info().name, kind: best.0, device, queue, fault, reading, programs })
    }

    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(Error::DeviceLost(fault.clone())))
    }

    pub fn lose(&self, cause: impl ToString) -> Error {
        Error::DeviceLost(self.fault.get_or_init(|| cause.to_string()).clone())
    }

    /// Gives it up, so that all work on it fails.
    pub fn destroy(&self) {
        let _alone = self.reading.write();
        self.lose("it has been released");
        self.device.destroy();
    }

    /// Words of zeros for programs to work on, if there is room.
    pub fn storage(&self, words: u64) -> Option<Buffer> {
        self.buffer(words, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::COPY_DST)
    }

    pub fn parameters(&self, words: u64) -> Option<Buffer> {
        self.buffer(words.next_multiple_of(4), BufferUsages::UNIFORM | BufferUsages::COPY_DST)
    }

    /// A buffer through which words come back.
    pub fn mailbox(&self, words: u64) -> Option<Buffer> {
        self.buffer(words, BufferUsages::MAP_READ | BufferUsages::COPY_DST)
    }

    fn buffer(&self, words: u64, usage: BufferUsages) -> Option<Buffer> {
        let limits = self.device.limits();
        // Shaders count bytes in 32 bits.
        let largest = limits.max_buffer_size.min(limits.max_storage_buffer_binding_size).min(u32::MAX.into());
        let size = words.max(4).checked_mul(4).filter(|&size| size <= largest)?;
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::OutOfMemory);
        let buffer =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        (block_on(scope.pop()).is_none() && self.check().is_ok()).then_some(buffer)
    }

    pub fn bind(&self, buffers: &[&Buffer]) -> Bindings {
        let entry = |binding| {
            let storage = wgpu::BufferBindingType::Storage { read_only: false };
            let ty = if binding == 0 { wgpu::BufferBindingType::Uniform } else { storage };
            let ty = wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
            wgpu::BindGroupLayoutEntry { binding, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }
        };
        let entries = &Vec::from_iter((0..buffers.len() as u32).map(entry));
        let layout = &self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });
        let entry =
            |(binding, buffer): (u32, _)| wgpu::BindGroupEntry { binding, resource: Buffer::as_entire_binding(buffer) };
        let entries = &Vec::from_iter((0..).zip(buffers.iter().copied()).map(entry));
        let settings = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(layout)], ..Default::default() };
        Bindings {
            layout: self.device.create_pipeline_layout(&settings),
            group: self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
        }
    }

    /// Compiles an entry point, unless that has been done.
    pub fn program(&self, source: &str, entry: &'static str, bindings: &Bindings) -> Result<ComputePipeline> {
        let mut programs = self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        if programs.len() >= MOST_PROGRAMS {
            programs.clear();
        }
        let program = programs.entry((source.to_owned(), entry)).or_insert_with(|| {
            let source = wgpu::ShaderSource::Wgsl(source.into());
            self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: Some(entry),
                layout: Some(&bindings.layout),
                module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
                entry_point: Some(entry),
                // Each shader clears what it needs, with all its threads.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            })
        });
        self.check().map(|()| program.clone())
    }

    /// Sets some words, from number `first`, before the next work that is handed in.
    pub fn write(&self, buffer: &Buffer, first: usize, words: &[u32]) {
        self.queue.write_buffer(buffer, 4 * first as u64, bytemuck::cast_slice(words));
    }

    pub fn encoder(&self) -> CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Hands in work without waiting for it.
    pub fn submit(&self, encoder: CommandEncoder) {
        self.queue.submit([encoder.finish()]);
    }

    /// Hands in work, after which the first `words` of `from` come back through a mailbox.
    pub fn request(&self, mut encoder: CommandEncoder, from: &Buffer, words: usize, mailbox: &Buffer) -> Pending {
        let (bytes, (sender, mapped)) = (4 * words as u64, mpsc::channel());
        encoder.copy_buffer_to_buffer(from, 0, mailbox, 0, bytes);
        let submission = self.queue.submit([encoder.finish()]);
        mailbox.map_async(wgpu::MapMode::Read, ..bytes, move |outcome| drop(sender.send(outcome)));
        Pending { submission, mailbox: mailbox.clone(), bytes, mapped }
    }

    /// Waits for some work, and reads what it has brought back.
    pub fn fetch<T>(&self, pending: Pending, read: impl FnOnce(&[u32]) -> T) -> Result<T> {
        let _reading = self.reading.read();
        self.check()?;
        let wait = wgpu::PollType::Wait { submission_index: pending.submission, timeout: Some(PATIENCE) };
        // wgpu panics if the driver reports a loss during the wait.
        let waited = catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)));
        waited.map_err(|_| self.lose("its driver failed"))?.map_err(|error| self.lose(error))?;
        self.check()?;
        pending.mapped.recv_timeout(PATIENCE).map_err(|error| self.lose(error))?.map_err(|error| self.lose(error))?;
        let view = pending.mailbox.get_mapped_range(..pending.bytes).map_err(|error| self.lose(error))?;
        let value = read(bytemuck::cast_slice(&view));
        drop(view);
        pending.mailbox.unmap();
        Ok(value)
    }
}

impl Bindings {
    /// A series of dispatches on these buffers. Each sees all that the last one has written.
    pub fn dispatches<'a>(&self, encoder: &'a mut CommandEncoder) -> Dispatches<'a> {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &self.group, &[]);
        Dispatches(pass)
    }
}

pub(crate) struct Dispatches<'a>(ComputePass<'a>);

impl Dispatches<'_> {
    /// Runs at least so many workgroups, and exactly so many if they fit in one row.
    pub fn run(&mut self, program: &ComputePipeline, groups: u32) {
        self.0.set_pipeline(program);
        self.0.dispatch_workgroups(groups.min(ROW_OF_GROUPS), groups.div_ceil(ROW_OF_GROUPS), 1);
    }
}

fn kind_of(info: &wgpu::AdapterInfo) -> Kind {
    match info.device_type {
        DeviceType::DiscreteGpu => Kind::Discrete,
        DeviceType::Cpu => Kind::Software,
        DeviceType::IntegratedGpu | DeviceType::VirtualGpu | DeviceType::Other => Kind::Integrated,
    }
}

/// False if the system shows no card at all. It loads no driver.
pub(crate) fn may_exist() -> bool {
    // Mesa's drivers, NVIDIA's, and those of Linux under Windows.
    !cfg!(target_os = "linux")
        || ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].iter().any(|path| std::path::Path::new(path).exists())
}
