//! SSA builder, optimizer and register allocator for the FMAG machine.
