//! What a program is likely to cost on a GPU. These are estimates, and are shown as such.

use crate::Program;

const SMALLEST_INTERPRETER: usize = 8;
const REGISTERS_PER_MULTIPROCESSOR: usize = 65_536;
const THREADS_PER_WARP: usize = 32;

/// Figures that follow from a program's registers and depth by a simple model.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimates {
    /// The registers of the smallest interpreter that fits: 8, 16, 32 and so on.
    pub interpreter_registers: usize,
    /// The cycles that the longest chain of dependent instructions takes.
    pub latency_cycles: usize,
    /// How many of [`Self::MAX_WARPS`] warps fit, when each thread holds that interpreter's file.
    pub occupancy_warps: usize,
    /// That interpreter's time for an instruction over the smallest one's, where it was measured.
    pub slowdown: Option<f32>,
}

impl Estimates {
    /// The cycles from one fma to the next that depends on it, as measured on NVIDIA's B200.
    pub const CYCLES_PER_FMA: usize = 4;

    /// The most warps that a multiprocessor keeps in flight.
    pub const MAX_WARPS: usize = 64;

    /// Each interpreter size with its slow-down, measured on an H100 at 256 instructions.
    pub const MEASURED_SLOWDOWNS: &[(usize, f32)] = &[(8, 1.0), (16, 1.3), (32, 1.5), (64, 2.1)];

    /// The estimates for a program with this many registers and this depth.
    pub fn new(registers: usize, depth: usize) -> Self {
        let size = registers.next_power_of_two().max(SMALLEST_INTERPRETER);
        let warps = REGISTERS_PER_MULTIPROCESSOR / THREADS_PER_WARP / size;
        Self {
            interpreter_registers: size,
            latency_cycles: depth * Self::CYCLES_PER_FMA,
            occupancy_warps: warps.min(Self::MAX_WARPS),
            slowdown: Self::MEASURED_SLOWDOWNS
                .iter()
                .find(|&&(measured, _)| measured == size)
                .map(|&(_, slowdown)| slowdown),
        }
    }
}

impl Program {
    /// The program's estimated cost on a GPU.
    pub fn estimates(&self) -> Estimates {
        Estimates::new(self.registers(), self.depth())
    }
}
